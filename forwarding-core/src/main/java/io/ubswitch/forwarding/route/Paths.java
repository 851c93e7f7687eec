package io.ubswitch.forwarding.route;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The egress ports of one destination, cheapest first. Immutable. */
public final class Paths {
    /** One way to the destination. Its share of the traffic follows its weight, 1 or more. */
    public record Path(int port, int cost, int weight) {}

    private final int[] ports;
    private final int[] costs;
    private final int[] weights;
    private final boolean isWeighted;

    public Paths(Collection<Path> paths) {
        List<Path> sorted =
                paths.stream()
                        .sorted(Comparator.comparingInt(Path::cost).thenComparingInt(Path::port))
                        .toList();
        ports = sorted.stream().mapToInt(Path::port).toArray();
        costs = sorted.stream().mapToInt(Path::cost).toArray();
        weights = sorted.stream().mapToInt(Path::weight).toArray();
        isWeighted = sorted.stream().map(Path::weight).distinct().count() > 1;
    }

    /** Cheapest first. It allocates, so it is not for forwarding. */
    public List<Path> toList() {
        return IntStream.range(0, ports.length)
                .mapToObj(index -> new Path(ports[index], costs[index], weights[index]))
                .toList();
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

    int weight(int index) {
        return weights[index];
    }

    boolean isWeighted() {
        return isWeighted;
    }

    boolean isDetour(int index) {
        return costs[index] > costs[0];
    }
}
