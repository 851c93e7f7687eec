package io.ubswitch.cli.ping;

import io.ubswitch.cli.output.Table;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.management.Hop;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The answers to one trace, put in order. They may come in any, and some not at all. */
final class TracedPath {
    private static final String SILENCE = "silence";

    private final JsonObject begun;
    private final NavigableMap<Long, JsonObject> hopByNumber = new TreeMap<>();

    TracedPath(JsonObject begun) {
        this.begun = begun;
    }

    void add(JsonObject reply) {
        if (reply.number("id") != begun.number("id")) {
            return;
        }
        long number = reply.number("hop", 1, Hop.MAX_NUMBER);
        if (reply.has("end")) {
            hopByNumber.tailMap(number).clear();
        }
        if (!last().has("end") || number < hopByNumber.lastKey()) {
            hopByNumber.put(number, reply);
        }
    }

    boolean isComplete() {
        return last().has("end") && hopByNumber.size() == hopByNumber.lastKey();
    }

    boolean getsThrough() {
        return end().equals(Hop.ARRIVED) || end().equals(Hop.LEFT_FABRIC);
    }

    /** How the path ends, in words. */
    String outcome() {
        String node =
                last().has("name")
                        ? "switch " + text(last(), "name")
                        : "endpoint " + text(last(), "cna");
        String port = "port " + text(last(), "out") + " of " + node;
        return switch (end()) {
            case Hop.ARRIVED -> "arrived at " + node;
            case Hop.LEFT_FABRIC -> "leaves the fabric by " + port;
            case Hop.LOOP -> "the routes form a loop: the flow leaves by " + port + " again";
            case Hop.WRONG_DESTINATION -> "the flow reaches " + node + ", which it is not for";
            case Hop.TOO_MANY_HOPS -> "a trace follows no more than " + Hop.MAX_NUMBER + " hops";
            case SILENCE -> "no answer from beyond " + port;
            case "no_route" -> node + " has no route to " + begun.text("to");
            default -> node + " drops the flow as " + end();
        };
    }

    /** Why a path that does not get through ends. */
    Syndrome syndrome() {
        return switch (end()) {
            case Hop.LOOP -> Syndrome.ROUTING_LOOP;
            case Hop.WRONG_DESTINATION -> Syndrome.WRONG_DESTINATION;
            case Hop.TOO_MANY_HOPS -> Syndrome.TRACE_TOO_LONG;
            case SILENCE -> Syndrome.PROBE_UNANSWERED;
            default -> Syndromes.byReason().getOrDefault(end(), Syndrome.COMMAND_FAILED);
        };
    }

    Map<String, Object> toJson() {
        List<Map<String, Object>> hops = new ArrayList<>();
        for (JsonObject hop : hops()) {
            Map<String, Object> members = new LinkedHashMap<>(hop.members());
            members.keySet().removeAll(List.of("id", "end"));
            hops.add(members);
        }
        return Json.object(
                "to", begun.text("to"), "from", begun.text("from"), "hops", hops, "end", end());
    }

    String toText() {
        var table = new Table("HOP", "NAME", "CNA", "IN", "OUT", "VL", "TIME", "END");
        List<JsonObject> hops = hops();
        for (JsonObject hop : hops) {
            table.row(
                    hop.number("hop"),
                    hop.has("time_ns") && !hop.has("name") ? "(endpoint)" : text(hop, "name"),
                    text(hop, "cna"),
                    text(hop, "in"),
                    text(hop, "out"),
                    text(hop, "vl"),
                    hop.has("time_ns") ? Replies.inMs(hop.number("time_ns")) + " ms" : "*",
                    hop.has("end") ? hop.text("end") : "");
        }
        if (!last().has("end")) {
            table.row(hops.size() + 1, "-", "-", "-", "-", "-", "*", SILENCE);
        }
        return "traceroute to %s from %s\n%s"
                .formatted(begun.text("to"), begun.text("from"), table);
    }

    /** A hop whose answer was lost has only its number. */
    private List<JsonObject> hops() {
        List<JsonObject> hops = new ArrayList<>();
        for (long number = 1; hopByNumber.ceilingKey(number) != null; number++) {
            hops.add(hopByNumber.getOrDefault(number, new JsonObject(Map.of("hop", number))));
        }
        return hops;
    }

    private JsonObject last() {
        return hopByNumber.isEmpty()
                ? new JsonObject(Map.of())
                : hopByNumber.lastEntry().getValue();
    }

    private String end() {
        return last().has("end") ? last().text("end") : SILENCE;
    }

    private static String text(JsonObject hop, String key) {
        return hop.has(key) ? hop.text(key) : "-";
    }
}
