package io.ubswitch.fabric.picture;

import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Topology;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A place in the unit square for each node: in rows if the fabric has tiers, or else by springs.
 */
final class Layout {
    private final Topology topology;
    private final double[] xs;
    private final double[] ys;
    private int rowCount;
    private int widestRow;

    Layout(Topology topology) {
        this.topology = topology;
        xs = new double[topology.nodeCount()];
        ys = new double[topology.nodeCount()];
        SortedMap<Integer, List<Integer>> tiers = tiers();
        boolean hasRelays = topology.nodes().anyMatch(node -> topology.role(node) == Role.RELAY);
        boolean hasLinkInARow = tiers.values().stream().anyMatch(this::hasLinkWithin);
        if (hasRelays || (hasLinkInARow && tiers.size() <= 2)) {
            new Springs(topology, xs, ys).settle();
        } else {
            tiers.values().forEach(row -> placeRow(row, tiers.size()));
        }
    }

    double x(int node) {
        return xs[node];
    }

    double y(int node) {
        return ys[node];
    }

    /** Zero if the nodes are not in rows. */
    int rowCount() {
        return rowCount;
    }

    /** About how many nodes lie side by side. */
    int nodesAcross() {
        return rowCount > 0 ? widestRow : (int) (3 * Math.sqrt(xs.length)) + 1;
    }

    /** The hosts, and then the switches by their distance from a host. */
    private SortedMap<Integer, List<Integer>> tiers() {
        int[] edges =
                topology.nodes()
                        .filter(topology::isHost)
                        .flatMap(topology::neighbours)
                        .distinct()
                        .toArray();
        Distances distances = new Distances(topology).from(edges);
        return topology.nodes()
                .boxed()
                .collect(
                        Collectors.groupingBy(
                                node -> topology.isHost(node) ? -1 : distances.hops(node),
                                TreeMap::new,
                                Collectors.toList()));
    }

    private boolean hasLinkWithin(List<Integer> row) {
        int[] sorted = row.stream().mapToInt(Integer::intValue).toArray();
        return Arrays.stream(sorted)
                .flatMap(topology::neighbours)
                .anyMatch(peer -> Arrays.binarySearch(sorted, peer) >= 0);
    }

    /** Hosts keep together by switch, and a switch stands over the nodes below it. */
    private void placeRow(List<Integer> row, int rows) {
        double[] keys = new double[xs.length];
        for (int node : row) {
            keys[node] =
                    rowCount == 0
                            ? topology.neighbours(node).min().orElse(node)
                            : topology.neighbours(node)
                                    .filter(peer -> xs[peer] > 0)
                                    .mapToDouble(peer -> xs[peer])
                                    .average()
                                    .orElse(1);
        }
        List<Integer> sorted =
                row.stream().sorted(Comparator.comparingDouble(node -> keys[node])).toList();
        for (int i = 0; i < sorted.size(); i++) {
            xs[sorted.get(i)] = (i + 0.5) / sorted.size();
            ys[sorted.get(i)] = rows == 1 ? 0.5 : 1 - (double) rowCount / (rows - 1);
        }
        rowCount++;
        widestRow = Math.max(widestRow, row.size());
    }
}
