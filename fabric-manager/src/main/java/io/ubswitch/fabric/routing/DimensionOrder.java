package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Topology;

/**
 * The shortest path that always takes the lowest port. Where ports are numbered dimension by
 * dimension, that finishes one dimension before it begins the next.
 */
final class DimensionOrder implements Search {
    private final Topology topology;
    private final Distances distances;

    DimensionOrder(Topology topology) {
        this.topology = topology;
        distances = new Distances(topology);
    }

    @Override
    public void towards(int[] goals) {
        distances.from(goals);
    }

    @Override
    public int cost(int node, int neighbour) {
        if (!distances.isNextHop(node, neighbour)) {
            return UNUSED;
        }
        int port = 0;
        while (!distances.isNextHop(node, topology.peer(node, port))) {
            port++;
        }
        return topology.peer(node, port) == neighbour ? BEST : UNUSED;
    }
}
