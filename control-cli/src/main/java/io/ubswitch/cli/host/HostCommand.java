package io.ubswitch.cli.host;

import io.ubswitch.cli.command.AddressConverter;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.command.StopSignal;
import io.ubswitch.cli.endpoint.EndpointMetrics;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubswitch host}. */
@Command(
        name = "host",
        description =
                "Runs an endpoint that serves memory or a file, and echoes messages, until Ctrl-C"
                        + " or SIGTERM. Reach it with read, write, copy and send.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch host --cna 0x202 --listen 9003 --via 9002 --size 1G",
            "  ubswitch host --node-name h1 --listen 9003 --via 9002",
            "  ubswitch host --cna 0x202 --listen 9003 --via 9002 --file model.bin",
            "  ubswitch host --cna 0x202 --listen 9003 --via 9002 --token-file token \\",
            "      --file disk.img --size 4G --durable"
        })
public final class HostCommand implements Callable<Integer> {
    private static final long USUAL_BYTES = 64 << 20;
    private static final Duration LOG_DELAY = Duration.ofMillis(100);
    private static final int EVENTS_AT_A_TIME = 256;

    @Spec private CommandSpec command;
    @Mixin private Attachment attachment;

    @Option(
            names = {"-s", "--size"},
            paramLabel = "BYTES",
            converter = Arguments.Size.class,
            description =
                    "The segment's size, such as 512M. A writable file is created or extended to"
                            + " it. Default: the file's size, or 64M of memory.")
    private @Nullable Long size;

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "Serves this file in place of memory, read-only unless told otherwise.")
    private @Nullable Path file;

    @Option(
            names = "--writable",
            description =
                    "Lets peers change the file. A write is accepted at once, and stored later.")
    private boolean isWritable;

    @Option(
            names = "--durable",
            description = "As --writable, but a write is on the disk before it is answered.")
    private boolean isDurable;

    @Mixin private SegmentName name;

    @Option(
            names = {"-q", "--quiet"},
            description = "Does not log the messages that it echoes.")
    private boolean isQuiet;

    @Option(
            names = "--metrics",
            paramLabel = "ADDRESS",
            converter = AddressConverter.class,
            description = "Serves /metrics there, for Prometheus. A bare port means loopback.")
    private @Nullable HostPort metrics;

    @Option(
            names = "--inspect-dir",
            paramLabel = "DIR",
            description =
                    "Puts the socket for 'ubswitch endpoint' there, and not where it looks by"
                            + " default.")
    private @Nullable Path inspectDir;

    @Mixin private Printer printer;

    /** Made by the command line parser. */
    public HostCommand() {}

    /** Serves until a signal comes, or the thread is interrupted. */
    @Override
    public Integer call() throws IOException {
        checkFlags();
        int token = attachment.readToken();
        var log = new HostLog(command.commandLine(), printer.isJson(), isQuiet);
        try (var stop = new StopSignal()) {
            Storage storage;
            // The socket comes first, so that a host that cannot start leaves no file behind.
            try (Context context = attach(log);
                    var _ = metrics == null ? null : EndpointMetrics.serve(metrics, context)) {
                storage = openStorage();
                storage.register(context, token).publish(name.get());
                var echo = new Echo(context, token, log);
                stop.arm();
                log.ready(context.cna(), name.get(), storage, token != 0);
                serve(context, echo, log);
            }
            storage.store();
            log.stopped();
            stop.succeed();
        }
        return ExitCode.OK;
    }

    /**
     * A server may well start before its fabric manager does, so it waits for as long as it takes.
     */
    private Context attach(HostLog log) throws IOException {
        if (attachment.cna() == 0) {
            log.awaitingAddress();
        }
        return attachment.open(
                builder ->
                        allowInspection(builder).addressTimeout(ChronoUnit.FOREVER.getDuration()));
    }

    private ContextBuilder allowInspection(ContextBuilder builder) {
        return inspectDir == null ? builder.inspectable(true) : builder.inspectableIn(inspectDir);
    }

    private void checkFlags() {
        if (file == null && isDurable) {
            throw attachment.usageError(
                    "--durable needs --file; memory lasts only as long as the host");
        } else if (size != null && size == 0) {
            throw attachment.usageError("--size must be at least 1");
        } else if (file != null && size != null && !isWritable && !isDurable) {
            throw attachment.usageError(
                    "--size would change the file; add --writable or --durable");
        }
    }

    private Storage openStorage() throws CommandException {
        if (file == null) {
            return Storage.ofMemory(size == null ? USUAL_BYTES : size);
        }
        return isWritable || isDurable
                ? Storage.ofWritableFile(file, size, isDurable)
                : Storage.ofReadOnlyFile(file);
    }

    private static void serve(Context context, Echo echo, HostLog log) {
        try {
            while (!Thread.interrupted()) {
                echo.serveOne(LOG_DELAY);
                logEvents(context, log);
            }
        } catch (InterruptedException _) {
            logEvents(context, log);
        }
    }

    /** Bounded, so that a flood of refusals cannot keep the host from echoing or stopping. */
    private static void logEvents(Context context, HostLog log) {
        Stream.generate(context::pollEvent)
                .limit(EVENTS_AT_A_TIME)
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .forEach(log::event);
        log.catchUp();
    }
}
