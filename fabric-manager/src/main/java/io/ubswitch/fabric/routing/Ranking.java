package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;

/**
 * An order of the nodes, which gives every link an up and a down direction. Any circle of links has
 * a valley: a lowest node, entered downwards and left upwards. So if frames move to the next lane
 * in each valley, no lane can wait for itself, whatever the routes are.
 */
final class Ranking {
    private final Topology topology;
    private final int[] lowestFirst;
    private final int[] heights;

    private Ranking(Topology topology, Comparator<Integer> order) {
        this.topology = topology;
        lowestFirst =
                topology.nodes()
                        .boxed()
                        .sorted(Comparator.comparing(topology::relays).thenComparing(order))
                        .mapToInt(Integer::intValue)
                        .toArray();
        heights = new int[lowestFirst.length];
        for (int height = 0; height < heights.length; height++) {
            heights[lowestFirst[height]] = height;
        }
    }

    /** One node is highest, and every other has a way up to it. */
    static Ranking fromRoot(Topology topology) {
        return new Ranking(topology, byDepth(topology));
    }

    /** The further from the hosts, the higher; so paths through a Clos fabric have no valley. */
    static Ranking byTier(Topology topology) {
        Distances tiers = new Distances(topology).from(edges(topology));
        return new Ranking(
                topology, Comparator.comparingInt(tiers::hops).thenComparing(byDepth(topology)));
    }

    boolean isAbove(int node, int other) {
        return heights[node] > heights[other];
    }

    int[] lowestFirst() {
        return lowestFirst.clone();
    }

    BitSet upPorts(int node) {
        var ports = new BitSet();
        topology.linkedPorts(node)
                .filter(port -> isAbove(topology.peer(node, port), node))
                .forEach(ports::set);
        return ports;
    }

    /**
     * The root is the best-connected node at the edge. With a spine as the root, every other spine
     * would lie below the leaves, in a valley. Each part of a split fabric has its own.
     */
    private static Comparator<Integer> byDepth(Topology topology) {
        var isEdge = new BitSet();
        Arrays.stream(edges(topology)).forEach(isEdge::set);
        long[] trunks = new long[topology.nodeCount()];
        Arrays.setAll(trunks, node -> topology.neighbours(node).filter(topology::relays).count());
        int[] depths = new int[topology.nodeCount()];
        Arrays.fill(depths, Distances.UNREACHABLE);
        var distances = new Distances(topology);
        topology.nodes()
                .filter(topology::relays)
                .boxed()
                .sorted(
                        Comparator.<Integer, Boolean>comparing(node -> !isEdge.get(node))
                                .thenComparingLong(node -> -trunks[node]))
                .forEachOrdered(
                        root -> {
                            if (depths[root] == Distances.UNREACHABLE) {
                                distances.from(root);
                                for (int i = 0; i < distances.reachedCount(); i++) {
                                    int node = distances.reachedNode(i);
                                    depths[node] = distances.hops(node);
                                }
                            }
                        });
        return Comparator.<Integer>comparingInt(node -> depths[node])
                .thenComparingInt(node -> node)
                .reversed();
    }

    /** The nodes where traffic enters: switches that have a host, and hosts that relay. */
    private static int[] edges(Topology topology) {
        return topology.nodes()
                .filter(topology::relays)
                .filter(
                        node ->
                                topology.isHost(node)
                                        || !topology.neighbours(node).allMatch(topology::relays))
                .toArray();
    }
}
