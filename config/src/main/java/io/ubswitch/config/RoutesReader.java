package io.ubswitch.config;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads the entries under {@code routes}. Those of one destination, cost and weight become one. */
final class RoutesReader {
    static final List<String> KEYS = List.of("to", "via", "cost", "weight");

    private final Set<String> portNames;
    private final Map<Destination, List<Route>> table = new LinkedHashMap<>();

    /** Large tables use few different sets of ports, which they share. */
    private final Map<List<String>, List<String>> portSets = new HashMap<>();

    RoutesReader(Set<String> portNames) {
        this.portNames = portNames;
    }

    List<Route> routes() {
        return Route.flatten(table);
    }

    void read(Fields fields) {
        fields.require("to", "0x000202");
        fields.require("via", "[a]");
        Optional<Destination> to = fields.value("to", Destination::parse);
        int cost = fields.value("cost", Route::parseCost).orElse(Route.DEFAULT_COST);
        int weight = fields.value("weight", Route::parseWeight).orElse(Route.DEFAULT_WEIGHT);
        List<String> via = fields.values("via", text -> Values.portName(text, portNames));
        if (fields.isEmptyList("via")) {
            fields.fault("via", "names no port; name at least one, or remove the route");
        }
        if (to.isEmpty() || via.isEmpty()) {
            return;
        }
        var route =
                new Route(
                        to.get(), portSets.computeIfAbsent(via, Function.identity()), cost, weight);
        List<Route> entries = table.getOrDefault(route.to(), List.of());
        for (Route entry : entries) {
            for (String port : entry.ranksWith(route) ? List.<String>of() : via) {
                if (entry.via().contains(port)) {
                    fields.fault(
                            "via",
                            "%s already leads to %s at %s; list it once only"
                                    .formatted(
                                            Values.quote(port), entry.to(), entry.describeRank()));
                }
            }
        }
        table.put(route.to(), RouteEdits.add(entries, route));
    }
}
