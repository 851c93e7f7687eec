package io.ubswitch.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * Changes to the entries of one destination. The entries stay in order of cost and weight, with one
 * for each such pair and no port listed twice.
 */
public final class RouteEdits {
    private RouteEdits() {}

    /** The route's ports join the entry of its cost and weight, and leave any other. */
    public static List<Route> add(List<Route> entries, Route route) {
        if (entries.isEmpty()) {
            return List.of(route);
        }
        Set<String> via = new LinkedHashSet<>();
        entries.stream().filter(route::ranksWith).forEach(entry -> via.addAll(entry.via()));
        via.addAll(route.via());
        List<Route> result = new ArrayList<>(remove(entries, (port, _) -> via.contains(port)));
        result.add(route.withVia(List.copyOf(via)));
        result.sort(Comparator.comparingInt(Route::cost).thenComparingInt(Route::weight));
        return List.copyOf(result);
    }

    /** Takes out the ports that match, given with their cost, and any entry left with none. */
    public static List<Route> remove(List<Route> entries, BiPredicate<String, Integer> matches) {
        List<Route> result = new ArrayList<>();
        for (Route entry : entries) {
            List<String> kept =
                    entry.via().stream().filter(port -> !matches.test(port, entry.cost())).toList();
            if (!kept.isEmpty()) {
                result.add(entry.withVia(kept));
            }
        }
        return List.copyOf(result);
    }

    static Map<String, Integer> weightsAt(List<Route> entries, int cost) {
        Map<String, Integer> weightByPort = new HashMap<>();
        for (Route entry : entries) {
            if (entry.cost() == cost) {
                entry.via().forEach(port -> weightByPort.put(port, entry.weight()));
            }
        }
        return weightByPort;
    }

    /** For messages: "via a,b cost 1 and via c cost 2", or "no route". */
    public static String describe(List<Route> entries) {
        if (entries.isEmpty()) {
            return "no route";
        }
        return entries.stream()
                .map(entry -> "via " + String.join(",", entry.via()) + " " + entry.describeRank())
                .collect(Collectors.joining(" and "));
    }

    /** Applies changes, in which an empty list removes its destination, to a table. */
    public static void apply(
            Map<Destination, List<Route>> changes, Map<Destination, List<Route>> table) {
        changes.forEach(
                (to, entries) -> {
                    if (entries.isEmpty()) {
                        table.remove(to);
                    } else {
                        table.put(to, entries);
                    }
                });
    }
}
