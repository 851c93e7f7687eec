package io.ubswitch.fabric.topology;

import java.util.Arrays;

/** How many links each node is from the nearest goal, by way of nodes that relay. Reusable. */
public final class Distances {
    public static final int UNREACHABLE = Integer.MAX_VALUE;

    private final Topology topology;
    private final boolean hostsRelay;
    private final int[] hops;
    private final int[] nearestFirst;
    private int reached;

    public Distances(Topology topology) {
        this(topology, false);
    }

    /** Counts as if hosts relayed too. */
    public static Distances overAllLinks(Topology topology) {
        return new Distances(topology, true);
    }

    private Distances(Topology topology, boolean hostsRelay) {
        this.topology = topology;
        this.hostsRelay = hostsRelay;
        hops = new int[topology.nodeCount()];
        nearestFirst = new int[topology.nodeCount()];
    }

    /** The goals are distinct. */
    public Distances from(int... goals) {
        Arrays.fill(hops, UNREACHABLE);
        reached = 0;
        for (int goal : goals) {
            reach(goal, 0);
        }
        for (int next = 0; next < reached; next++) {
            int node = nearestFirst[next];
            for (int port = 0; relays(node) && port < topology.portCount(node); port++) {
                int peer = topology.peer(node, port);
                if (peer != Topology.NONE && hops[peer] == UNREACHABLE) {
                    reach(peer, hops[node] + 1);
                }
            }
        }
        return this;
    }

    public int hops(int node) {
        return hops[node];
    }

    /** Whether a shortest path goes from the node to this peer, which may be none. */
    public boolean isNextHop(int node, int peer) {
        return peer != Topology.NONE && hops[peer] < hops[node] && relays(peer);
    }

    public int reachedCount() {
        return reached;
    }

    /** The reached nodes, in the order of their distance. */
    public int reachedNode(int index) {
        return nearestFirst[index];
    }

    private boolean relays(int node) {
        return hostsRelay || topology.relays(node);
    }

    private void reach(int node, int distance) {
        hops[node] = distance;
        nearestFirst[reached++] = node;
    }
}
