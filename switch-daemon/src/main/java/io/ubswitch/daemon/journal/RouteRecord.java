package io.ubswitch.daemon.journal;

import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.daemon.Json;
import io.ubswitch.daemon.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A record of the journal: all the entries that one destination has from now on.
 *
 * @param fromFile whether the config file says so, and not a command
 * @param entries empty for a destination that was deleted
 */
record RouteRecord(boolean fromFile, Destination to, List<Route> entries) {
    private static final String FILE_ROUTE = "file-route";
    private static final String ROUTE = "route";

    byte[] encode() {
        List<Map<String, Object>> list = new ArrayList<>();
        for (Route entry : entries) {
            Map<String, Object> json = Json.object("via", entry.via(), "cost", entry.cost());
            if (entry.weight() != Route.DEFAULT_WEIGHT) {
                json.put("weight", entry.weight());
            }
            list.add(json);
        }
        return Json.toBytes(
                Json.object(
                        "type",
                        fromFile ? FILE_ROUTE : ROUTE,
                        "to",
                        to.toString(),
                        "entries",
                        list));
    }

    /** Large tables use few different sets of ports, which they share through {@code portSets}. */
    static RouteRecord decode(JsonObject json, Map<List<String>, List<String>> portSets) {
        String type = json.text("type");
        if (!type.equals(FILE_ROUTE) && !type.equals(ROUTE)) {
            throw new Json.MalformedException("a record is of an unknown type");
        }
        Destination to = Destination.parse(json.text("to"));
        List<Route> entries = new ArrayList<>();
        for (JsonObject entry : json.objects("entries")) {
            int cost = Math.toIntExact(entry.number("cost"));
            long weight = entry.has("weight") ? entry.number("weight") : Route.DEFAULT_WEIGHT;
            List<String> via = portSets.computeIfAbsent(entry.texts("via"), List::copyOf);
            entries.add(new Route(to, via, cost, Math.toIntExact(weight)));
        }
        return new RouteRecord(type.equals(FILE_ROUTE), to, List.copyOf(entries));
    }
}
