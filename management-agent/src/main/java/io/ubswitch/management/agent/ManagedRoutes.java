package io.ubswitch.management.agent;

import io.ubswitch.management.message.Outcome;
import io.ubswitch.management.message.RoutePage;
import io.ubswitch.management.message.Way;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The routes that a manager has installed. A switch that has restarted has none, so a port that
 * leads to a switch is held back from them until that switch says that it is ready.
 */
final class ManagedRoutes {
    static final int MAX_ROUTES = 1 << 20;

    /** With more, a description might not fit in its message. */
    private static final int MAX_UP_PORTS = 1024;

    private final ManagedNode node;
    private final NavigableMap<Integer, List<Way>> routes = new TreeMap<>();
    private BitSet heldPorts = new BitSet();
    private BitSet upPorts = new BitSet();
    private long digest;

    ManagedRoutes(ManagedNode node) {
        this.node = node;
    }

    long digest() {
        return digest;
    }

    BitSet upPorts() {
        return upPorts;
    }

    void setUpPorts(BitSet ports) throws Refusal {
        Refusal.unless(ports.length() <= MAX_UP_PORTS, Outcome.BAD_PARAMETER);
        upPorts = ports;
        node.useUpPorts(ports);
    }

    RoutePage readFrom(int cna) {
        return RoutePage.startOf(routes.tailMap(cna, true));
    }

    /** Changes all of the page's routes, or none. */
    void write(RoutePage page) throws Refusal {
        for (List<Way> ways : page.routes().values()) {
            Refusal.unless(areSound(ways), Outcome.BAD_PARAMETER);
        }
        long added =
                page.routes().entrySet().stream()
                        .filter(
                                route ->
                                        !route.getValue().isEmpty()
                                                && !routes.containsKey(route.getKey()))
                        .count();
        Refusal.unless(routes.size() + added <= MAX_ROUTES, Outcome.OUT_OF_RESOURCES);
        replace(page.routes());
    }

    /** Takes a port out of every route, since it no longer leads where it did. */
    void forget(int port) {
        Map<Integer, List<Way>> shortened = new HashMap<>();
        routes.forEach(
                (cna, ways) -> {
                    List<Way> left = ways.stream().filter(way -> way.port() != port).toList();
                    if (left.size() < ways.size()) {
                        shortened.put(cna, leastCost(left) == leastCost(ways) ? left : List.of());
                    }
                });
        replace(shortened);
    }

    void holdBack(BitSet ports) {
        BitSet changed = heldPorts;
        changed.xor(ports);
        heldPorts = ports;
        if (changed.isEmpty()) {
            return;
        }
        Map<Integer, List<Way>> changes = new HashMap<>();
        routes.forEach(
                (cna, ways) -> {
                    if (ways.stream().anyMatch(way -> changed.get(way.port()))) {
                        changes.put(cna, usable(ways));
                    }
                });
        if (!changes.isEmpty()) {
            node.useRoutes(changes);
        }
    }

    private void replace(Map<Integer, List<Way>> newRoutes) {
        Map<Integer, List<Way>> changes = new HashMap<>();
        newRoutes.forEach(
                (cna, ways) -> {
                    digest -= RoutePage.digest(cna, routes.getOrDefault(cna, List.of()));
                    digest += RoutePage.digest(cna, ways);
                    routes.compute(cna, (_, _) -> ways.isEmpty() ? null : ways);
                    changes.put(cna, usable(ways));
                });
        node.useRoutes(changes);
    }

    /**
     * A route keeps one of its cheapest ports in any case. Without it a detour would pass for a
     * shortest path, and nothing would stop a frame from circling.
     */
    private List<Way> usable(List<Way> ways) {
        List<Way> free = ways.stream().filter(way -> !heldPorts.get(way.port())).toList();
        return leastCost(free) == leastCost(ways) ? free : ways;
    }

    private static int leastCost(List<Way> ways) {
        return ways.stream().mapToInt(Way::cost).min().orElse(0);
    }

    private boolean areSound(List<Way> ways) {
        return ways.size() <= RoutePage.MAX_WAYS
                && ways.stream().map(Way::port).distinct().count() == ways.size()
                && ways.stream().allMatch(way -> way.port() < node.portCount());
    }
}
