package io.ubswitch.cli.inspect;

import static io.ubswitch.cli.command.DaemonCommand.given;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.command.Seconds;
import io.ubswitch.cli.host.Terminal;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code ubswitch capture}. */
@Command(
        name = "capture",
        description = {
            "Writes frames to a pcapng file or a pipe, until a limit or Ctrl-C.",
            "A frame must meet all of the filters. If the reader is too slow, frames are left out"
                    + " and counted."
        },
        sortOptions = false,
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch capture -w a.pcapng --port a --count 1000",
            "  ubswitch capture -w - --host 0x000202 | tshark -r -"
        })
public final class CaptureCommand implements Callable<Integer> {
    private static final int FILE_TYPE_MASK = 0xF000;
    private static final int FIFO = 0x1000;

    /** A pcapng Name Resolution Block without names, in the daemon's byte order. */
    private static final String EMPTY_BLOCK = "04000000100000000000000010000000";

    /** About a second's worth. */
    private static final int IDLE_PAGES = 10;

    @Spec private CommandSpec command;

    @Option(
            names = {"-w", "--write"},
            paramLabel = "FILE",
            required = true,
            description = "The file, which is replaced; - is standard output.")
    private Path file = Path.of("");

    @Option(
            names = {"-i", "--port"},
            paramLabel = "PORT",
            split = ",",
            description = "Only these ports.")
    private @Nullable List<String> ports;

    @Option(
            names = "--direction",
            paramLabel = "WAY",
            split = ",",
            description = "Any of in, out and dropped. Default: in,out.")
    private @Nullable List<String> directions;

    @Option(names = "--from", paramLabel = "PREFIX", description = "Only from these CNAs or IPs.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "PREFIX", description = "Only to these.")
    private @Nullable String to;

    @Option(names = "--host", paramLabel = "PREFIX", description = "Only from or to these.")
    private @Nullable String host;

    @Option(names = "--vl", paramLabel = "N", split = ",", description = "Only on these lanes.")
    private @Nullable List<String> lanes;

    @Option(
            names = {"-c", "--count"},
            paramLabel = "N",
            description = "Stops after so many frames.")
    private @Nullable String count;

    @Option(
            names = {"-D", "--duration"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "Stops after this long, an hour at most.")
    private @Nullable Duration duration;

    @Option(
            names = {"-s", "--snap"},
            paramLabel = "BYTES",
            description = "Keeps only the start of each frame. Default: all of it.")
    private @Nullable String snap;

    @Mixin private Printer printer;

    @Override
    public Integer call() throws IOException {
        if (isToOutput() && Terminal.isOutput()) {
            throw new ParameterException(
                    command.commandLine(),
                    "pcapng is not for a terminal; name a file, or add '| tshark -r -'");
        }
        Long durationMs = duration == null ? null : duration.toMillis();
        try (ControlClient daemon = DaemonCommand.connect(command)) {
            // The daemon is asked first, so that a refusal leaves an existing file alone.
            daemon.call(
                    Request.CAPTURE,
                    given(
                            "ports",
                            ports,
                            "directions",
                            directions,
                            "from",
                            from,
                            "to",
                            to,
                            "host",
                            host,
                            "vls",
                            lanes,
                            "count",
                            count,
                            "duration_ms",
                            durationMs,
                            "snap",
                            snap));
            try (OutputStream out = open()) {
                if (!printer.isJson()) {
                    command.commandLine().getErr().println("capturing; Ctrl-C ends it");
                }
                WatchReader.read(daemon, new Output(out));
            }
        }
        return ExitCode.OK;
    }

    private boolean isToOutput() {
        return file.toString().equals("-");
    }

    private OutputStream open() throws CommandException {
        try {
            return isToOutput()
                    ? new FileOutputStream(FileDescriptor.out)
                    : Files.newOutputStream(file);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private boolean isPipe() throws IOException {
        Path target = isToOutput() ? Path.of("/proc/self/fd/1") : file;
        return ((Integer) Files.getAttribute(target, "unix:mode") & FILE_TYPE_MASK) == FIFO;
    }

    private CommandException cannotWrite(IOException cause) {
        return new CommandException(
                Syndrome.OUTPUT_FAILED,
                "cannot write the capture to %s: %s"
                        .formatted(
                                isToOutput() ? "standard output" : file, FileErrors.reason(cause)),
                cause);
    }

    private final class Output implements WatchReader.Sink {
        private final OutputStream out;
        private long emptyPages;

        Output(OutputStream out) {
            this.out = out;
        }

        /** A reader such as {@code tshark -c 5} closes its pipe by design. */
        @Override
        public boolean take(JsonObject page) throws IOException {
            byte[] blocks = page.base64("pcapng");
            emptyPages = blocks.length == 0 ? emptyPages + 1 : 0;
            if (emptyPages == IDLE_PAGES && isPipe()) {
                // Only a write tells that the reader has left.
                blocks = HexFormat.of().parseHex(EMPTY_BLOCK);
                emptyPages = 0;
            }
            try {
                out.write(blocks);
                return true;
            } catch (IOException e) {
                if (isPipe()) {
                    return false;
                }
                throw cannotWrite(e);
            }
        }

        @Override
        public void finish(long frames, long lost) {
            Map<String, Object> json = Json.object("frames", frames, "lost", lost);
            String advice = lost == 0 ? "" : " to a slow reader; try a filter, --snap, or a file";
            var stream =
                    isToOutput() ? command.commandLine().getErr() : command.commandLine().getOut();
            stream.println(
                    printer.isJson()
                            ? new String(Json.toBytes(json), StandardCharsets.UTF_8)
                            : "%d frames captured, %d lost%s".formatted(frames, lost, advice));
            stream.flush();
        }
    }
}
