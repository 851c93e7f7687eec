package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Topology;

/** All shortest paths, and as detours the neighbours that are just as near. */
final class MinimumHop implements Search {
    private final Distances distances;

    MinimumHop(Topology topology) {
        distances = new Distances(topology);
    }

    @Override
    public void towards(int[] goals) {
        distances.from(goals);
    }

    @Override
    public int cost(int node, int neighbour) {
        if (distances.isNextHop(node, neighbour)) {
            return BEST;
        }
        boolean isAsNear =
                distances.hops(neighbour) == distances.hops(node)
                        && distances.hops(node) != Distances.UNREACHABLE;
        return isAsNear ? BEST + 1 : UNUSED;
    }
}
