package io.ubswitch.cli;

import picocli.CommandLine.Option;

/** The {@code --if-exists} option. */
final class IfExists {
    @Option(names = "--if-exists", description = "Succeeds, and does nothing, if it is not there.")
    private boolean isGiven;

    boolean isGiven() {
        return isGiven;
    }
}
