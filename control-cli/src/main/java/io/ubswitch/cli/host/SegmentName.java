package io.ubswitch.cli.host;

import picocli.CommandLine.Option;

/** The flag that names the segment, at the host and at its clients. */
final class SegmentName {
    static final String USUAL = "data";

    @Option(
            names = "--segment",
            paramLabel = "NAME",
            converter = Arguments.Name.class,
            description = "The name that the segment is published under. Default: " + USUAL + ".")
    private String name = USUAL;

    String get() {
        return name;
    }
}
