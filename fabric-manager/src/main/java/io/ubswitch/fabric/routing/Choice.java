package io.ubswitch.fabric.routing;

import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The ports by which a node may send to one destination, in the order of their numbers. Those that
 * cost more than the cheapest are detours. Immutable.
 */
public final class Choice {
    /** No route. */
    public static final Choice NONE = new Choice(new int[0], new int[0]);

    private final int[] ports;
    private final int[] costs;
    private final int leastCost;
    private final boolean hasDetours;

    private Choice(int[] ports, int[] costs) {
        this.ports = ports;
        this.costs = costs;
        leastCost = Arrays.stream(costs).min().orElse(0);
        hasDetours = Arrays.stream(costs).anyMatch(cost -> cost != costs[0]);
    }

    /** Ports of cost 1. */
    public static Choice of(int... ports) {
        return of(ports, Arrays.stream(ports).map(_ -> 1).toArray());
    }

    public static Choice of(Map<Integer, Integer> costByPort) {
        return of(
                costByPort.keySet().stream().mapToInt(Integer::intValue).toArray(),
                costByPort.values().stream().mapToInt(Integer::intValue).toArray());
    }

    public static Choice of(int[] ports, int[] costs) {
        int[] order =
                IntStream.range(0, ports.length)
                        .boxed()
                        .sorted((a, b) -> Integer.compare(ports[a], ports[b]))
                        .mapToInt(Integer::intValue)
                        .toArray();
        return select(ports, costs, order);
    }

    private static Choice select(int[] ports, int[] costs, int[] indexes) {
        return new Choice(
                Arrays.stream(indexes).map(i -> ports[i]).toArray(),
                Arrays.stream(indexes).map(i -> costs[i]).toArray());
    }

    public boolean isEmpty() {
        return ports.length == 0;
    }

    public int count() {
        return ports.length;
    }

    public int port(int index) {
        return ports[index];
    }

    public int cost(int index) {
        return costs[index];
    }

    public boolean isDetour(int index) {
        return costs[index] > leastCost;
    }

    public boolean hasDetours() {
        return hasDetours;
    }

    /** Those of the ports that pass the test, or all if none does. */
    Choice preferring(IntPredicate isUsable) {
        int[] kept =
                IntStream.range(0, ports.length).filter(i -> isUsable.test(ports[i])).toArray();
        return kept.length == 0 || kept.length == ports.length ? this : select(ports, costs, kept);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Choice that
                && Arrays.equals(ports, that.ports)
                && Arrays.equals(costs, that.costs);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(ports) + Arrays.hashCode(costs);
    }

    @Override
    public String toString() {
        var text = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < ports.length; i++) {
            text.add(ports[i] + (costs[i] == 1 ? "" : " at " + costs[i]));
        }
        return text.toString();
    }
}
