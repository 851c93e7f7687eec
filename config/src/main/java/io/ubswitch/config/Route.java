package io.ubswitch.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The ports that lead to a destination at one cost and weight.
 *
 * @param via port names; never empty, and no port appears twice among a destination's entries
 * @param weight each port's share of the traffic, beside that of the other ports in use
 */
public record Route(Destination to, List<String> via, int cost, int weight) {
    public static final int DEFAULT_COST = 1;
    public static final int MAX_COST = 65_535;
    public static final int DEFAULT_WEIGHT = 1;
    public static final int MAX_WEIGHT = 1000;

    public Route {
        via = List.copyOf(via);
    }

    public Route(Destination to, List<String> via, int cost) {
        this(to, via, cost, DEFAULT_WEIGHT);
    }

    public static int parseWeight(String text) {
        return Values.integer(text, 1, MAX_WEIGHT);
    }

    Route withVia(List<String> ports) {
        return new Route(to, ports, cost, weight);
    }

    boolean ranksWith(Route other) {
        return cost == other.cost && weight == other.weight;
    }

    /** For messages: "cost 1", or "cost 1 weight 4". */
    String describeRank() {
        return "cost " + cost + (weight == DEFAULT_WEIGHT ? "" : " weight " + weight);
    }

    public static int parseCost(String text) {
        return Values.integer(text, 0, MAX_COST);
    }

    /** The reverse of {@link #byDestination}. */
    public static List<Route> flatten(Map<Destination, List<Route>> table) {
        return table.values().stream().flatMap(List::stream).toList();
    }

    /** Groups entries by destination, keeping their order. */
    public static Map<Destination, List<Route>> byDestination(Collection<Route> routes) {
        Map<Destination, List<Route>> groups = LinkedHashMap.newLinkedHashMap(routes.size());
        for (Route route : routes) {
            groups.merge(route.to(), List.of(route), Route::concatenate);
        }
        return groups;
    }

    private static List<Route> concatenate(List<Route> first, List<Route> second) {
        List<Route> both = new ArrayList<>(first);
        both.addAll(second);
        return List.copyOf(both);
    }
}
