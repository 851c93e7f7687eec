package io.ubswitch.cli.lab;

import static java.util.stream.Collectors.joining;

import io.ubswitch.cli.output.Table;
import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.lab.report.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** A lab's status for people. */
final class StatusText {
    private static final String RATE = "bits_per_second";

    private StatusText() {}

    static String of(JsonObject lab) {
        String name = lab.text("name");
        return switch (lab.text("state")) {
            case "up" -> heading(lab) + switches(lab) + hosts(lab) + links(lab) + remarks(lab);
            case "starting" -> "Lab %s is starting.\n".formatted(name);
            default ->
                    "Lab %s has lost its supervisor; 'ubswitch lab down %s' ends what is left.\n"
                            .formatted(name, name);
        };
    }

    private static String heading(JsonObject lab) {
        return "Lab %s is up, from %s. Its routes %s.\n\n"
                .formatted(
                        lab.text("name"),
                        lab.text("source"),
                        lab.has("manager")
                                ? "are %s, from the manager on %s"
                                        .formatted(lab.text("routing"), lab.text("manager"))
                                : "are those that it gives");
    }

    private static String switches(JsonObject lab) {
        var table = new Table("SWITCH", "CNA", "STATE", "PID", "RUN-DIR");
        for (JsonObject each : lab.objects("switches")) {
            table.row(
                    each.text("name"),
                    each.text("cna"),
                    each.text("state"),
                    each.has("pid") ? each.number("pid") : "-",
                    each.has("run_dir") ? each.text("run_dir") : "(shared)");
        }
        return table.toString();
    }

    private static String hosts(JsonObject lab) {
        List<JsonObject> hosts = lab.objects("hosts");
        if (hosts.isEmpty()) {
            return "";
        }
        var table =
                new Table("HOST", "SWITCH", "STATE", "FOR ubswitch host, send, copy AND ubperf");
        for (JsonObject host : hosts) {
            table.row(
                    host.text("name"),
                    host.text("switch"),
                    host.flag("attached") ? "attached" : "vacant",
                    "--cna %s --listen %s --via %s"
                            .formatted(host.text("cna"), host.text("listen"), host.text("via")));
        }
        JsonObject first = hosts.getFirst();
        return "\n%sIn Java, %s is Context.builder().cna(%s).listen(%s).peer(%s).open()\n"
                .formatted(
                        table,
                        first.text("name"),
                        first.text("cna"),
                        inJava(first.text("listen")),
                        inJava(first.text("via")));
    }

    private static String inJava(String address) {
        var parts = HostPort.parse(address);
        return "new InetSocketAddress(\"%s\", %d)".formatted(parts.host(), parts.port());
    }

    /** Lists only those that are cut, down or paced. */
    private static String links(JsonObject lab) {
        Map<String, Integer> counts = new TreeMap<>(Comparator.reverseOrder());
        var table = new Table("LINK", "STATE", "RATE");
        for (JsonObject link : lab.objects("links")) {
            String state = link.text("state");
            counts.merge(state, 1, Integer::sum);
            if (link.has(RATE) || state.equals("cut") || state.equals("down")) {
                table.row(
                        String.join(" - ", link.texts("between")),
                        state,
                        link.has(RATE) ? Units.RATE.of((double) link.number(RATE)) : "-");
            }
        }
        var summary = new StringJoiner(", ", "\nLinks: ", "\n").setEmptyValue("");
        counts.forEach((state, count) -> summary.add(count + " " + state));
        return summary + (table.isEmpty() ? "" : table.toString());
    }

    private static String remarks(JsonObject lab) {
        return lab.texts("troubles").stream().map("\nTrouble: %s\n"::formatted).collect(joining())
                + ResultText.ignored(lab.texts("ignored"));
    }
}
