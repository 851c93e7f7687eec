package io.ubswitch.forwarding.route;

import java.util.Map;

/** The egress ports of one destination, cheapest first. Immutable. */
public final class Paths {
    private final int[] ports;
    private final int[] costs;

    public Paths(Map<Integer, Integer> costByPort) {
        ports =
                costByPort.entrySet().stream()
                        .sorted(
                                Map.Entry.<Integer, Integer>comparingByValue()
                                        .thenComparing(Map.Entry.comparingByKey()))
                        .mapToInt(Map.Entry::getKey)
                        .toArray();
        costs = costByPort.values().stream().mapToInt(Integer::intValue).sorted().toArray();
    }

    int count() {
        return ports.length;
    }

    int port(int index) {
        return ports[index];
    }

    int cost(int index) {
        return costs[index];
    }
}
