package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.fabric.topology.Topology.Link;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Follows the cheapest routes to a destination, and lists each node on the way after all those that
 * it sends to. Reusable.
 */
final class DownstreamFirst {
    private static final int UNSEEN = -1;
    private static final int LISTED = Integer.MAX_VALUE;

    private final Tables tables;
    private final Topology topology;

    /** For a node on the present path, how many of its ports have been followed. */
    private final int[] progress;

    private final int[] path;
    private final int[] listed;
    private int count;
    private int destination;
    private List<Link> loop = List.of();

    DownstreamFirst(Tables tables) {
        this.tables = tables;
        topology = tables.topology();
        progress = new int[topology.nodeCount()];
        path = new int[topology.nodeCount()];
        listed = new int[topology.nodeCount()];
    }

    /** Begins afresh. The destination itself is never listed. */
    void towards(int goal, int[] sources) {
        destination = goal;
        count = 0;
        loop = List.of();
        Arrays.fill(progress, UNSEEN);
        progress[goal] = LISTED;
        for (int source : sources) {
            addFrom(source);
        }
    }

    /** Lists the node too, with what is beyond it. */
    void addFrom(int source) {
        if (progress[source] != UNSEEN) {
            return;
        }
        int depth = 0;
        path[0] = source;
        progress[source] = 0;
        while (depth >= 0) {
            int next = nextUnseen(path[depth], depth);
            if (next == Topology.NONE) {
                progress[path[depth]] = LISTED;
                listed[count++] = path[depth--];
            } else {
                path[++depth] = next;
                progress[next] = 0;
            }
        }
    }

    int count() {
        return count;
    }

    int node(int index) {
        return listed[index];
    }

    /** The first circle that the routes made, or an empty list. */
    List<Link> loop() {
        return loop;
    }

    private int nextUnseen(int node, int depth) {
        Choice choice = tables.choice(node, destination);
        while (progress[node] < choice.count()) {
            int index = progress[node]++;
            int peer = topology.peer(node, choice.port(index));
            if (peer == Topology.NONE
                    || progress[peer] == LISTED
                    || choice.isDetour(index)
                    || !topology.relays(peer)) {
                continue;
            }
            if (progress[peer] == UNSEEN) {
                return peer;
            }
            if (loop.isEmpty()) {
                loop = pathFrom(peer, depth);
            }
        }
        return Topology.NONE;
    }

    private List<Link> pathFrom(int first, int depth) {
        List<Link> links = new ArrayList<>();
        for (int i = 0; i <= depth; i++) {
            int node = path[i];
            if (node == first || !links.isEmpty()) {
                int port = tables.choice(node, destination).port(progress[node] - 1);
                links.add(topology.link(node, port));
            }
        }
        return links;
    }
}
