package io.ubswitch.cli.command;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A time as ping takes it, in seconds, or with a unit as the config has it. */
public final class Seconds implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        try {
            String whole = text.startsWith(".") ? "0" + text : text;
            return Values.duration(
                    whole.matches("[0-9.]+") ? whole + "s" : whole, Duration.ofMillis(1));
        } catch (InvalidValueException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
