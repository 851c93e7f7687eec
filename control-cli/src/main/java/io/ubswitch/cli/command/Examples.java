package io.ubswitch.cli.command;

/** How every command's help ends. */
public final class Examples {
    public static final String HEADING = "%nExamples:%n";

    private Examples() {}
}
