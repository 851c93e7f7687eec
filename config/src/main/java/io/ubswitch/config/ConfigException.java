package io.ubswitch.config;

import java.util.List;
import java.util.stream.Collectors;

/** A config file cannot be used. The message has one line for each fault. */
public final class ConfigException extends Exception {
    private static final long serialVersionUID = 1;

    private final transient List<Fault> faults;

    ConfigException(String file, List<Fault> faults) {
        super(faults.stream().map(fault -> fault.describe(file)).collect(Collectors.joining("\n")));
        this.faults = List.copyOf(faults);
    }

    public List<Fault> faults() {
        return faults;
    }
}
