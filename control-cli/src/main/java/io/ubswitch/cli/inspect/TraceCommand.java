package io.ubswitch.cli.inspect;

import static io.ubswitch.cli.command.DaemonCommand.given;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.command.FlowOptions;
import io.ubswitch.cli.command.Seconds;
import io.ubswitch.cli.decode.HexText;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ubswitch trace}. */
@Command(
        name = "trace",
        description = {
            "Shows what each stage of this switch does with a frame.",
            "A frame that is described, or given in hex, is neither sent nor counted. With --live,"
                    + " real frames are followed, and TO, --from, --in and --vl choose among them."
        },
        sortOptions = false,
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch trace 0x000202 --in a --from 0x000101",
            "  ubswitch trace --in a --hex 0067802D000101000202...",
            "  ubswitch trace --live 5 --in a 0x000200/16"
        })
public final class TraceCommand implements Callable<Integer> {
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(10);

    @Spec private CommandSpec command;

    @Parameters(
            paramLabel = "TO",
            arity = "0..1",
            description = "The destination: a CNA or an IP address; with --live, also a prefix.")
    private @Nullable String to;

    @Mixin private FlowOptions flow;

    @Option(
            names = "--hex",
            paramLabel = "FRAME",
            description = "A whole frame, from the LPH on, in place of a description. Needs --in.")
    private @Nullable String hex;

    @Option(names = "--live", paramLabel = "N", description = "Follows the next 1 to 1000 frames.")
    private @Nullable String live;

    @Option(
            names = {"-W", "--timeout"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long --live waits for them; the default is 10.")
    private @Nullable Duration timeout;

    @Mixin private Printer printer;

    @Override
    public Integer call() throws IOException {
        Map<String, Object> described = given("to", to);
        described.putAll(flow.arguments());
        Map<String, Object> arguments = live != null ? filter(described) : frame(described);
        try (ControlClient daemon = DaemonCommand.connect(command)) {
            if (live == null) {
                print(daemon.call(Request.TRACE, arguments));
            } else {
                daemon.call(Request.TRACE_LIVE, arguments);
                WatchReader.read(daemon, new Traces());
            }
        }
        return ExitCode.OK;
    }

    private Map<String, Object> frame(Map<String, Object> described) {
        if (timeout != null) {
            throw usageError("--timeout is for --live; leave it out");
        } else if (hex == null && to == null) {
            throw usageError("give a destination, a frame with --hex, or --live N");
        } else if (hex == null) {
            return described;
        } else if (!described.containsKey("in")) {
            throw usageError("--hex needs the port that the frame comes in by; add --in PORT");
        }
        allowOnly(described, Set.of("in"), "--hex gives the whole frame");
        try {
            described.put("frame", HexFormat.of().formatHex(HexText.parse(hex)));
            return described;
        } catch (HexText.NotHexException notHex) {
            throw usageError("--hex: " + notHex.reason());
        }
    }

    private Map<String, Object> filter(Map<String, Object> described) {
        if (hex != null) {
            throw usageError("--live follows real frames; leave out --hex");
        }
        allowOnly(
                described,
                Set.of("to", "from", "in", "vl"),
                "--live chooses frames by TO, --from, --in and --vl");
        return given(
                "count", live,
                "duration_ms", Objects.requireNonNullElse(timeout, USUAL_TIMEOUT).toMillis(),
                "to", to,
                "from", described.get("from"),
                "ports", listOf(described.get("in")),
                "vls", listOf(described.get("vl")));
    }

    private static List<String> listOf(@Nullable Object value) {
        return value == null ? List.of() : List.of(value.toString().split(",", -1));
    }

    private void allowOnly(Map<String, Object> described, Set<String> keys, String why) {
        for (String key : described.keySet()) {
            if (!keys.contains(key)) {
                throw usageError(why + "; leave out " + (key.equals("to") ? "TO" : "--" + key));
            }
        }
    }

    private ParameterException usageError(String message) {
        return new ParameterException(command.commandLine(), message);
    }

    private void print(JsonObject trace) throws IOException {
        printer.print(trace.members(), () -> toText(trace));
    }

    private static String toText(JsonObject trace) {
        var text = new StringBuilder();
        if (trace.has("time")) {
            text.append(Lines.time(trace.time("time"))).append("  ");
        }
        text.append(trace.text("summary")).append('\n');
        for (JsonObject step : trace.objects("steps")) {
            text.append("  %-10s %s\n".formatted(step.text("stage"), step.text("decision")));
        }
        if (trace.has("fix")) {
            text.append(
                    "%s (%s): %s\n  Fix: %s\n"
                            .formatted(
                                    trace.text("syndrome"),
                                    trace.text("code"),
                                    trace.text("cause"),
                                    trace.text("fix")));
        } else if (trace.text("outcome").equals("waiting")) {
            text.append("It had not left when the trace ended.\n");
        }
        if (trace.has("note")) {
            text.append("Note: ").append(trace.text("note")).append('\n');
        }
        return text.append(trace.has("time") ? "\n" : "").toString();
    }

    private final class Traces implements WatchReader.Sink {
        @Override
        public boolean take(JsonObject page) throws IOException {
            for (JsonObject trace : page.objects("traces")) {
                print(trace);
            }
            return !command.commandLine().getOut().checkError();
        }

        @Override
        public void finish(long frames, long lost) {
            if (!printer.isJson()) {
                command.commandLine().getErr().printf("traced %d of %s frames%n", frames, live);
            }
        }
    }
}
