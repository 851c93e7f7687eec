package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Topology;

/** Of the shortest paths, those that pass the fewest valleys and so need the fewest lanes. */
final class Layered implements Search {
    private final Topology topology;
    private final Ranking ranking;
    private final Distances distances;

    /** By node: the most valleys after it, and whether one of its next hops is above it. */
    private final int[] valleys;

    private final boolean[] climbs;

    Layered(Topology topology, Ranking ranking) {
        this.topology = topology;
        this.ranking = ranking;
        distances = new Distances(topology);
        valleys = new int[topology.nodeCount()];
        climbs = new boolean[topology.nodeCount()];
    }

    @Override
    public void towards(int[] goals) {
        distances.from(goals);
        for (int i = 0; i < distances.reachedCount(); i++) {
            int node = distances.reachedNode(i);
            valleys[node] = distances.hops(node) == 0 ? 0 : Integer.MAX_VALUE;
            climbs[node] = false;
            for (int port = 0; port < topology.portCount(node); port++) {
                int peer = topology.peer(node, port);
                if (distances.isNextHop(node, peer)) {
                    consider(node, peer);
                }
            }
        }
    }

    @Override
    public int cost(int node, int neighbour) {
        return distances.isNextHop(node, neighbour) && valleysBy(node, neighbour) == valleys[node]
                ? BEST
                : UNUSED;
    }

    private void consider(int node, int next) {
        int count = valleysBy(node, next);
        if (count < valleys[node]) {
            valleys[node] = count;
            climbs[node] = false;
        }
        climbs[node] |= count == valleys[node] && ranking.isAbove(next, node);
    }

    private int valleysBy(int node, int next) {
        return valleys[next] + (climbs[next] && ranking.isAbove(node, next) ? 1 : 0);
    }
}
