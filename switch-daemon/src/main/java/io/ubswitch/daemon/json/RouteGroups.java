package io.ubswitch.daemon.json;

import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.config.RouteEdits;
import io.ubswitch.config.SwitchConfig;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Routes as the journal and the control socket carry them. Large tables use few different sets of
 * ports, so destinations with the same entries share an object: {@code
 * {"to":["0x000202"],"entries":[{"via":["a"],"cost":1}]}}.
 */
public final class RouteGroups {
    private static final int MAX_DESTINATIONS = 1000;

    private RouteGroups() {}

    public static List<Map<String, Object>> write(Map<Destination, List<Route>> routes) {
        Map<List<Route>, List<Destination>> byEntries = new LinkedHashMap<>();
        routes.forEach(
                (to, entries) ->
                        byEntries
                                .computeIfAbsent(
                                        leadingTo(Destination.DEFAULT, entries),
                                        _ -> new ArrayList<>())
                                .add(to));
        List<Map<String, Object>> groups = new ArrayList<>();
        byEntries.forEach(
                (entries, all) -> {
                    for (int first = 0; first < all.size(); first += MAX_DESTINATIONS) {
                        int end = Math.min(all.size(), first + MAX_DESTINATIONS);
                        groups.add(group(all.subList(first, end), entries));
                    }
                });
        return groups;
    }

    private static Map<String, Object> group(List<Destination> destinations, List<Route> entries) {
        List<Map<String, Object>> list = new ArrayList<>();
        for (Route entry : entries) {
            list.add(Json.object("via", entry.via(), "cost", entry.cost()));
            if (entry.weight() != Route.DEFAULT_WEIGHT) {
                list.getLast().put("weight", entry.weight());
            }
        }
        Iterable<String> texts = () -> destinations.stream().map(Destination::toString).iterator();
        return Json.object("to", texts, "entries", list);
    }

    /** How many routes {@link #read} would make, which may be far more than the text suggests. */
    public static long count(JsonObject group) {
        return (long) group.texts("to").size() * group.objects("entries").size();
    }

    /** Checks everything but that the ports exist. */
    public static Map<Destination, List<Route>> read(JsonObject group) {
        List<Route> entries = List.of();
        int ports = 0;
        for (JsonObject entry : group.objects("entries")) {
            List<String> via = entry.texts("via").stream().distinct().toList();
            if (via.isEmpty()) {
                throw new Json.MalformedException("'via' names no port");
            }
            ports += via.size();
            if (ports > SwitchConfig.MAX_PORTS) {
                throw new Json.MalformedException(
                        "a route names more than " + SwitchConfig.MAX_PORTS + " ports");
            }
            int cost = Route.parseCost(entry.text("cost"));
            int weight =
                    entry.has("weight")
                            ? Route.parseWeight(entry.text("weight"))
                            : Route.DEFAULT_WEIGHT;
            entries = RouteEdits.add(entries, new Route(Destination.DEFAULT, via, cost, weight));
        }
        Map<Destination, List<Route>> routes = new LinkedHashMap<>();
        for (String text : group.texts("to")) {
            Destination to = Destination.parse(text);
            routes.put(to, leadingTo(to, entries));
        }
        return routes;
    }

    private static List<Route> leadingTo(Destination to, List<Route> entries) {
        List<Route> copies = new ArrayList<>(entries.size());
        for (Route entry : entries) {
            copies.add(new Route(to, entry.via(), entry.cost(), entry.weight()));
        }
        return List.copyOf(copies);
    }
}
