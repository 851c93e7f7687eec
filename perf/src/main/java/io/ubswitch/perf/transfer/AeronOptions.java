package io.ubswitch.perf.transfer;

import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.perf.cli.Arguments;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that place one side on an Aeron link. */
final class AeronOptions {
    static final String STREAM = "--stream";
    static final String DIRECTORY = "--aeron-dir";

    @Option(
            names = STREAM,
            paramLabel = "N",
            description = "With --port-type aeron: the link's stream. Default: 1.")
    private int stream = 1;

    @Option(
            names = DIRECTORY,
            paramLabel = "DIR",
            description = "With --port-type aeron: where the embedded driver is.")
    private @Nullable Path directory;

    ContextBuilder applyTo(ContextBuilder context, CommandSpec command) {
        Arguments.inRange(command, STREAM, stream, 1, Integer.MAX_VALUE);
        context.aeron(stream);
        return directory == null ? context : context.aeronDriver(directory, false);
    }
}
