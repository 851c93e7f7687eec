package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The order in which to replace a fabric's routes. Each stage must be in force on all of its nodes
 * before the next begins; within one, any order will do.
 *
 * <p>Up ports are added first and taken away last, so that at every moment the valleys of one whole
 * ranking change lanes. A route is installed after all that it leads to, so a frame that has met
 * one new route meets only new ones, and neither circles nor strands.
 *
 * @param widen by node, up ports to install first
 * @param routes stage by stage and by node, the destinations whose choice to install or remove
 * @param narrow by node, up ports to install last
 */
public record Transition(
        SortedMap<Integer, BitSet> widen,
        List<SortedMap<Integer, BitSet>> routes,
        SortedMap<Integer, BitSet> narrow) {

    /** What the nodes hold now. Nodes are numbered as in the new tables' topology. */
    public interface Installed {
        Choice choice(int node, int destination);

        BitSet upPorts(int node);
    }

    public static Transition between(Installed old, Tables next) {
        SortedMap<Integer, BitSet> widen = new TreeMap<>();
        SortedMap<Integer, BitSet> narrow = new TreeMap<>();
        for (int node : next.nodesWithTables().toArray()) {
            BitSet both = next.upPorts(node);
            both.or(old.upPorts(node));
            if (!both.equals(old.upPorts(node))) {
                widen.put(node, both);
            }
            if (!both.equals(next.upPorts(node))) {
                narrow.put(node, next.upPorts(node));
            }
        }
        return new Transition(widen, new Stages(old, next).all(), narrow);
    }

    public boolean isEmpty() {
        return widen.isEmpty() && routes.isEmpty() && narrow.isEmpty();
    }

    private static final class Stages {
        private final Installed old;
        private final Tables next;
        private final List<SortedMap<Integer, BitSet>> stages = new ArrayList<>();
        private final SortedMap<Integer, BitSet> removals = new TreeMap<>();

        /** For one destination: after how many stages a node and all beyond it are new. */
        private final int[] readyAfter;

        Stages(Installed old, Tables next) {
            this.old = old;
            this.next = next;
            readyAfter = new int[next.topology().nodeCount()];
        }

        List<SortedMap<Integer, BitSet>> all() {
            int[] nodes = next.nodesWithTables().toArray();
            var walk = new DownstreamFirst(next);
            for (int destination = 0; destination < readyAfter.length; destination++) {
                Arrays.fill(readyAfter, 0);
                walk.towards(destination, nodes);
                for (int i = 0; i < walk.count(); i++) {
                    place(walk.node(i), destination);
                }
            }
            if (!removals.isEmpty()) {
                stages.add(removals);
            }
            return stages;
        }

        private void place(int node, int destination) {
            Choice choice = next.choice(node, destination);
            int stage = 0;
            for (int i = 0; i < choice.count(); i++) {
                int peer = next.topology().peer(node, choice.port(i));
                if (!choice.isDetour(i) && peer != Topology.NONE) {
                    stage = Math.max(stage, readyAfter[peer]);
                }
            }
            readyAfter[node] = stage;
            if (!choice.equals(old.choice(node, destination))) {
                if (!choice.isEmpty() && readyAfter[node]++ == stages.size()) {
                    stages.add(new TreeMap<>());
                }
                (choice.isEmpty() ? removals : stages.get(stage))
                        .computeIfAbsent(node, _ -> new BitSet())
                        .set(destination);
            }
        }
    }
}
