package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** The routes of a whole fabric: for each node, the ports that lead to each other node. */
public final class Tables {
    /** Nodes with a table, times all nodes. Each entry takes four bytes. */
    public static final long MAX_ENTRIES = 300_000_000;

    private static final int NO_TABLE = -1;

    private final Topology topology;
    private final int[] rowByNode;
    private final int[] nodeByRow;
    private final Choice[] linkedPorts;
    private final Choice[][] columns;
    private final BitSet[] upPorts;

    /**
     * Tables without routes, to be filled in before they are shared.
     *
     * @throws IllegalArgumentException past {@link #MAX_ENTRIES}
     */
    public Tables(Topology topology) {
        this.topology = topology;
        linkedPorts =
                topology.nodes()
                        .mapToObj(node -> Choice.of(topology.linkedPorts(node).toArray()))
                        .toArray(Choice[]::new);
        nodeByRow =
                topology.nodes()
                        .filter(node -> topology.relays(node) || linkedPorts[node].count() > 1)
                        .toArray();
        if ((long) nodeByRow.length * topology.nodeCount() > MAX_ENTRIES) {
            throw new IllegalArgumentException(
                    "%d tables of %d routes each are more than the limit of %d routes"
                            .formatted(nodeByRow.length, topology.nodeCount(), MAX_ENTRIES));
        }
        rowByNode = new int[topology.nodeCount()];
        Arrays.fill(rowByNode, NO_TABLE);
        for (int row = 0; row < nodeByRow.length; row++) {
            rowByNode[nodeByRow[row]] = row;
        }
        var empty = new Choice[nodeByRow.length];
        Arrays.fill(empty, Choice.NONE);
        columns = topology.nodes().mapToObj(_ -> empty.clone()).toArray(Choice[][]::new);
        upPorts = topology.nodes().mapToObj(_ -> new BitSet()).toArray(BitSet[]::new);
    }

    public Topology topology() {
        return topology;
    }

    /** False for a host with one link, which has nothing to choose. */
    public boolean hasTable(int node) {
        return rowByNode[node] != NO_TABLE;
    }

    public IntStream nodesWithTables() {
        return Arrays.stream(nodeByRow);
    }

    /** A host that does not relay, and has no route of its own, may use any of its links. */
    public Choice choice(int node, int destination) {
        Choice stored = hasTable(node) ? columns[destination][rowByNode[node]] : Choice.NONE;
        return stored.isEmpty() && !topology.relays(node) && node != destination
                ? linkedPorts[node]
                : stored;
    }

    /**
     * A frame that comes in by one of these ports and leaves by one of them moves to the next lane.
     * They lead to nodes that are higher in a {@link Ranking}.
     */
    public BitSet upPorts(int node) {
        return (BitSet) upPorts[node].clone();
    }

    /**
     * It has no effect on a node without a table. As in a switch, ports without a link count only
     * if there is no other.
     */
    public void setChoice(int node, int destination, Choice choice) {
        if (hasTable(node)) {
            columns[destination][rowByNode[node]] =
                    choice.preferring(port -> topology.peer(node, port) != Topology.NONE);
        }
    }

    public void setUpPorts(int node, BitSet ports) {
        upPorts[node] = (BitSet) ports.clone();
    }

    /** Gives a destination the choices of the nodes with tables, in their order. */
    void setColumn(int destination, Choice[] choices) {
        System.arraycopy(choices, 0, columns[destination], 0, choices.length);
    }
}
