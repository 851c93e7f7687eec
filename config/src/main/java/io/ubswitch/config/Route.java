package io.ubswitch.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The ports that lead to a destination at one cost.
 *
 * @param via port names; never empty, and no port appears twice among a destination's entries
 */
public record Route(Destination to, List<String> via, int cost) {
    public static final int DEFAULT_COST = 1;
    public static final int MAX_COST = 65_535;

    public Route {
        via = List.copyOf(via);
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
