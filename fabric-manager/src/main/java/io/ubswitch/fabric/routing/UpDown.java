package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Topology;
import java.util.Arrays;

/**
 * Paths that go up and then down. A node that can get there by going down always does, since its
 * table cannot tell where a frame came from. Only a node with no such path goes through a valley.
 */
final class UpDown implements Search {
    private static final int NEVER = Integer.MAX_VALUE;

    private final Topology topology;
    private final Ranking ranking;
    private final int[] lowestFirst;
    private final int[] hops;

    /** The sweep in which each node found its way. Even ones look down, odd ones up. */
    private final int[] sweeps;

    UpDown(Topology topology, Ranking ranking) {
        this.topology = topology;
        this.ranking = ranking;
        lowestFirst = ranking.lowestFirst();
        hops = new int[topology.nodeCount()];
        sweeps = new int[topology.nodeCount()];
    }

    @Override
    public void towards(int[] goals) {
        Arrays.fill(sweeps, NEVER);
        for (int goal : goals) {
            sweeps[goal] = 0;
            hops[goal] = 0;
        }
        sweep(0);
        int number = 1;
        while (sweep(number)) {
            number++;
        }
    }

    @Override
    public int cost(int node, int neighbour) {
        return sweeps[node] != NEVER
                        && mayUse(node, neighbour, sweeps[node])
                        && hops[neighbour] + 1 == hops[node]
                ? BEST
                : UNUSED;
    }

    /** Returns whether any node found a way. */
    private boolean sweep(int number) {
        boolean hasGrown = false;
        for (int i = 0; i < lowestFirst.length; i++) {
            int node = lowestFirst[looksUp(number) ? lowestFirst.length - 1 - i : i];
            if (sweeps[node] == NEVER) {
                hops[node] = fewestHops(node, number);
                if (hops[node] != NEVER) {
                    sweeps[node] = number;
                    hasGrown = true;
                }
            }
        }
        return hasGrown;
    }

    private int fewestHops(int node, int sweep) {
        int fewest = NEVER;
        for (int port = 0; port < topology.portCount(node); port++) {
            int peer = topology.peer(node, port);
            if (peer != Topology.NONE && topology.relays(peer) && mayUse(node, peer, sweep)) {
                fewest = Math.min(fewest, hops[peer] + 1);
            }
        }
        return fewest;
    }

    private boolean mayUse(int node, int neighbour, int sweep) {
        return sweeps[neighbour] <= sweep && ranking.isAbove(neighbour, node) == looksUp(sweep);
    }

    private static boolean looksUp(int sweep) {
        return sweep % 2 == 1;
    }
}
