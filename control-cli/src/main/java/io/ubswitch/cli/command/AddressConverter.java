package io.ubswitch.cli.command;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.InvalidValueException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a flag whose value is a socket's address. */
public final class AddressConverter implements ITypeConverter<HostPort> {
    /** Made by the command line parser. */
    public AddressConverter() {}

    @Override
    public HostPort convert(String text) {
        try {
            return HostPort.parse(text);
        } catch (InvalidValueException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
