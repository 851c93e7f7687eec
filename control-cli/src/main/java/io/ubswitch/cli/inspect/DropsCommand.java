package io.ubswitch.cli.inspect;

import static io.ubswitch.cli.command.DaemonCommand.given;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Table;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.inspect.FrameSummary;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.decode.FrameText;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubswitch drops}. */
@Command(
        name = "drops",
        description = {
            "Shows frames that were dropped lately, why, and what to do about it.",
            "Of each port and reason, the first 8 drops are sampled and then one a second. TOTAL"
                    + " counts all of them up to that one."
        },
        sortOptions = false,
        footerHeading = Examples.HEADING,
        footer = {"  ubswitch drops --port a --reason no_route --verbose"})
public final class DropsCommand implements Callable<Integer> {
    /** Well above the longest datagram, which is what a malformed frame may fill. */
    private static final int MAX_LENGTH = 1 << 20;

    @Spec private CommandSpec command;

    @Option(names = "--port", paramLabel = "PORT", split = ",", description = "Only these ports.")
    private @Nullable List<String> ports;

    @Option(
            names = "--reason",
            paramLabel = "REASON",
            split = ",",
            description = "Only these reasons.")
    private @Nullable List<String> reasons;

    @Option(
            names = {"-c", "--count"},
            paramLabel = "N",
            description = "How many of each port and reason, up to the default of 8.")
    private @Nullable String count;

    @Option(
            names = {"-v", "--verbose"},
            description = "Shows every field of every header.")
    private boolean isVerbose;

    @Mixin private Printer printer;

    @Override
    public Integer call() throws IOException {
        try (ControlClient daemon = DaemonCommand.connect(command)) {
            List<JsonObject> drops =
                    daemon.call(
                                    Request.DROPS,
                                    given("ports", ports, "reasons", reasons, "count", count))
                            .objects("drops");
            printer.print(
                    printer.isJson() ? drops.stream().map(DropsCommand::toJson).toList() : drops,
                    () -> drops.isEmpty() ? nothing() : table(drops) + explanations(drops));
        }
        return ExitCode.OK;
    }

    private String nothing() {
        return "No %sframe has been dropped. 'ubswitch stats' counts datagrams that were refused or lost before they were frames.\n"
                .formatted(ports == null && reasons == null ? "" : "such ");
    }

    private String table(List<JsonObject> drops) {
        var table = new Table("TIME", "PORT", "IN", "REASON", "TOTAL", "FRAME");
        for (JsonObject drop : drops) {
            table.row(
                    Lines.time(drop.time("time")),
                    drop.text("port"),
                    drop.has("in") ? drop.text("in") : "-",
                    drop.text("reason"),
                    drop.number("total"),
                    drop.text("summary") + (drop.has("fault") ? ": " + drop.text("fault") : ""));
        }
        List<String> rows = table.toString().lines().toList();
        var text = new StringBuilder(rows.getFirst()).append('\n');
        for (int i = 0; i < drops.size(); i++) {
            text.append(rows.get(i + 1)).append('\n');
            if (isVerbose) {
                frameOf(drops.get(i)).headers().forEach(each -> text.append(FrameText.of(each)));
            }
        }
        return text.toString();
    }

    private static String explanations(List<JsonObject> drops) {
        Map<String, String> reasonByName = new LinkedHashMap<>();
        drops.forEach(drop -> reasonByName.put(drop.text("syndrome"), drop.text("reason")));
        var text = new StringBuilder();
        Arrays.stream(Syndrome.values())
                .filter(entry -> reasonByName.containsKey(entry.name()))
                .forEach(
                        entry ->
                                text.append(
                                        "\n%s (%s, %s): %s\n  Fix: %s\n"
                                                .formatted(
                                                        reasonByName.get(entry.name()),
                                                        entry.name(),
                                                        entry.codeText(),
                                                        entry.cause(),
                                                        entry.remedy())));
        return text.toString();
    }

    private static Map<String, Object> toJson(JsonObject drop) {
        Map<String, Object> json = new LinkedHashMap<>(drop.members());
        json.remove("kind");
        json.remove("message");
        json.put("headers", frameOf(drop).headersJson());
        return json;
    }

    private static FrameSummary frameOf(JsonObject drop) {
        byte[] head = drop.hex("frame");
        return new FrameSummary(
                MemorySegment.ofArray(head), drop.number("length", head.length, MAX_LENGTH));
    }
}
