package io.ubswitch.fabric.manager;

import io.ubswitch.management.message.Description;
import io.ubswitch.management.message.RoutePage;
import io.ubswitch.management.message.Way;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** The manager's copy of the routes that one node holds. */
final class NodeTable {
    /**
     * How long a route outlasts its need. Frames on their way still find it, and so does a host
     * that was only paused.
     */
    static final long LINGER_NS = 5_000_000_000L;

    private final Map<Integer, List<Way>> routes = new HashMap<>();
    private final Map<Integer, Long> unwantedSinceNs = new HashMap<>();
    private long digest;
    private BitSet upPorts = new BitSet();

    boolean agreesWith(Description node) {
        return digest == node.routesDigest() && upPorts.equals(node.upPorts());
    }

    List<Way> ways(int cna) {
        return routes.getOrDefault(cna, List.of());
    }

    BitSet upPorts() {
        return upPorts;
    }

    void setUpPorts(BitSet ports) {
        upPorts = ports;
    }

    void put(RoutePage page) {
        page.routes()
                .forEach(
                        (cna, ways) -> {
                            digest +=
                                    RoutePage.digest(cna, ways) - RoutePage.digest(cna, ways(cna));
                            routes.compute(cna, (_, _) -> ways.isEmpty() ? null : ways);
                        });
    }

    /** Notes which routes are still wanted. */
    void keepOnly(IntPredicate isWanted, long nowNs) {
        unwantedSinceNs.keySet().removeIf(isWanted::test);
        for (int cna : routes.keySet()) {
            if (!isWanted.test(cna)) {
                unwantedSinceNs.putIfAbsent(cna, nowNs);
            }
        }
    }

    /** The removals that are due. */
    NavigableMap<Integer, List<Way>> expired(long nowNs) {
        unwantedSinceNs.keySet().retainAll(routes.keySet());
        NavigableMap<Integer, List<Way>> removals = new TreeMap<>();
        unwantedSinceNs.forEach(
                (cna, sinceNs) -> {
                    if (nowNs - sinceNs >= LINGER_NS) {
                        removals.put(cna, List.of());
                    }
                });
        return removals;
    }
}
