package io.ubswitch.cli.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.output.Amounts;
import io.ubswitch.cli.output.Table;
import io.ubswitch.cli.output.Text;
import io.ubswitch.daemon.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Endpoints' reports, laid out for people. */
final class EndpointTables {
    private static final String NONE = "-";

    private record Column(String heading, Function<JsonObject, Object> cell) {}

    private static final List<Column> PORTS =
            List.of(
                    column("PORT", "port"),
                    column("TYPE", "type"),
                    column("LINK", "state"),
                    column("LISTEN", "listen"),
                    column("PEER", "peer"),
                    column("NEIGHBOUR", "neighbour"),
                    new Column("LEAST CREDIT", EndpointTables::leastCredit),
                    column("UPS", "link_ups"),
                    column("RESENT", "retransmits"));
    private static final List<Column> JETTIES =
            List.of(
                    column("JETTY", "id"),
                    column("KIND", "kind"),
                    column("STATE", "state"),
                    column("MODE", "mode"),
                    column("TRANSPORT", "transport"),
                    pair("SENDS", "sends_queued", "send_depth"),
                    pair("RECEIVES", "receives_posted", "receive_depth"),
                    column("SEND JFC", "send_jfc"),
                    column("RECEIVE JFC", "receive_jfc"),
                    column("SHARES", "shared_jfr"),
                    column("BOUND TO", "bound_to"),
                    column("NAMES", "names"));
    private static final List<Column> GROUPS =
            List.of(
                    column("GROUP", "id"),
                    column("POLICY", "policy"),
                    column("MEMBERS", "members"),
                    column("NAMES", "names"));
    private static final List<Column> JFCS =
            List.of(column("JFC", "jfc"), column("WAITING", "waiting"), column("DEPTH", "depth"));
    private static final List<Column> SEGMENTS =
            List.of(
                    column("SEGMENT", "address"),
                    column("BYTES", "bytes"),
                    column("PEERS MAY", "access"),
                    new Column("MEMORY", row -> row.flag("usable") ? "usable" : "gone"),
                    column("NAMES", "names"));
    private static final List<Column> CHANNELS =
            List.of(
                    column("CHANNEL TO", "peer"),
                    column("TRANSPORT", "transport"),
                    column("SL", "sl"),
                    column("STATE", "state"),
                    column("TPN", "local_tpn"),
                    column("PEER TPN", "remote_tpn"),
                    column("UNACKED", "unacked_packets"),
                    column("WINDOW", "window_bytes"),
                    time("ROUND TRIP", "round_trip_ns"),
                    column("RESENT", "retransmits"));
    private static final List<Column> SYNDROMES =
            List.of(
                    column("SYNDROME", "syndrome"),
                    column("CODE", "code"),
                    column("COUNT", "count"),
                    column("FAILED WORK", "failed_work"),
                    time("AGO", "ago_ns"),
                    column("PEER", "peer"),
                    column("JETTY", "jetty"));

    private EndpointTables() {}

    static String list(List<Answer> answers) {
        var table =
                new Table(
                        "ENDPOINT",
                        "PID",
                        "DRIVER",
                        "STATE",
                        "LINKS UP",
                        "JETTIES",
                        "SEGMENTS",
                        "CHANNELS");
        var notes = new StringBuilder();
        for (Answer answer : answers) {
            if (answer.hasFailed()) {
                table.row(answer.name(), NONE, NONE, "silent", NONE, NONE, NONE, NONE);
                notes.append(answer.name() + ": " + answer.failure() + "\n");
                continue;
            }
            JsonObject report = answer.report();
            JsonObject totals = report.object("totals");
            List<JsonObject> ports = report.objects("ports");
            table.row(
                    answer.name(),
                    report.number("pid"),
                    report.text("driver"),
                    report.flag("polling") ? "polling" : "not polling",
                    ports.stream().filter(EndpointMetrics::isUp).count() + "/" + ports.size(),
                    totals.number("jetties"),
                    totals.number("segments"),
                    totals.number("channels"));
        }
        return table.toString() + notes;
    }

    static String show(Answer answer) {
        JsonObject report = answer.report();
        JsonObject details = report.object("details");
        List<JsonObject> syndromes = report.objects("syndromes");
        return heading(answer)
                + section(PORTS, report.objects("ports"), "")
                + section(JETTIES, details.objects("jetties"), "\nNo Jetties.\n")
                + section(GROUPS, details.objects("groups"), "")
                + section(JFCS, details.objects("jfcs"), "")
                + section(SEGMENTS, details.objects("segments"), "\nNo segments.\n")
                + section(CHANNELS, details.objects("channels"), "\nNo channels.\n")
                + section(SYNDROMES, syndromes, "\nNo syndromes.\n")
                + (syndromes.isEmpty()
                        ? ""
                        : "'ubswitch explain SYNDROME' gives the cause and the remedy.\n");
    }

    private static String heading(Answer answer) {
        JsonObject report = answer.report();
        var text =
                new StringBuilder(
                        "Endpoint %s: pid %d, open for %s, driven by %s\n"
                                .formatted(
                                        answer.name(),
                                        report.number("pid"),
                                        Amounts.duration(report.number("uptime_ns")),
                                        report.text("driver").equals("agent")
                                                ? "its agent thread"
                                                : "the program's calls"));
        if (!report.flag("polling")) {
            text.append("The program is NOT POLLING, and has not for ")
                    .append(Amounts.duration(report.number("last_poll_ago_ns")))
                    .append(". Until it polls, waits or calls progress(),\n")
                    .append("the endpoint looks dead to its peers, and its links and channels")
                    .append(" show what it last saw.\n");
        }
        String counts =
                report.numbers("counters").entrySet().stream()
                        .filter(count -> count.getValue() != 0)
                        .map(count -> count.getKey().replace('_', ' ') + " " + count.getValue())
                        .collect(Collectors.joining(", "));
        return text + (counts.isEmpty() ? "" : "Counts: " + counts + "\n");
    }

    private static String section(List<Column> columns, List<JsonObject> rows, String ifEmpty) {
        var table = new Table(columns.stream().map(Column::heading).toArray(String[]::new));
        for (JsonObject row : rows) {
            table.row(columns.stream().map(column -> column.cell().apply(row)).toArray());
        }
        return rows.isEmpty() ? ifEmpty : "\n" + table;
    }

    private static Column column(String heading, String key) {
        return new Column(heading, row -> cell(row.members(), key));
    }

    private static Column pair(String heading, String used, String size) {
        return new Column(
                heading,
                row -> row.number(size) == 0 ? NONE : row.number(used) + "/" + row.number(size));
    }

    private static Column time(String heading, String key) {
        return new Column(heading, row -> row.has(key) ? Amounts.duration(row.number(key)) : NONE);
    }

    private static Object cell(Map<String, Object> members, String key) {
        Object value = members.getOrDefault(key, NONE);
        if (value instanceof List<?> items) {
            String joined = items.stream().map(Object::toString).collect(Collectors.joining(","));
            return items.isEmpty() ? NONE : Text.escape(joined.getBytes(UTF_8));
        }
        return value;
    }

    private static Object leastCredit(JsonObject port) {
        return port.numberList("credit_cells").stream()
                .min(Long::compare)
                .<Object>map(least -> least)
                .orElse(NONE);
    }
}
