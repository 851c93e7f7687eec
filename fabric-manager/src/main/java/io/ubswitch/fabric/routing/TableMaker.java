package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Topology;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Fills tables from a search. Hosts on the same switches share one search. */
final class TableMaker {
    private final Topology topology;
    private final Search search;
    private final Tables tables;
    private final int[] nodes;

    /** By the cost of each port. A large fabric has millions of routes, but few that differ. */
    private final Map<IntBuffer, Choice> known = new HashMap<>();

    private TableMaker(Topology topology, Search search) {
        this.topology = topology;
        this.search = search;
        tables = new Tables(topology);
        nodes = tables.nodesWithTables().toArray();
    }

    static Tables make(Topology topology, Search search) {
        var maker = new TableMaker(topology, search);
        maker.destinationsByGoals().forEach(maker::route);
        return maker.tables;
    }

    private Map<List<Integer>, List<Integer>> destinationsByGoals() {
        Map<List<Integer>, List<Integer>> groups = new LinkedHashMap<>();
        for (int node = 0; node < topology.nodeCount(); node++) {
            groups.computeIfAbsent(goalsOf(node), _ -> new ArrayList<>()).add(node);
        }
        return groups;
    }

    private List<Integer> goalsOf(int destination) {
        return topology.relays(destination)
                ? List.of(destination)
                : topology.neighbours(destination).distinct().sorted().boxed().toList();
    }

    private void route(List<Integer> goals, List<Integer> destinations) {
        search.towards(goals.stream().mapToInt(Integer::intValue).toArray());
        var column = new Choice[nodes.length];
        Arrays.setAll(column, row -> choiceOf(nodes[row]));
        for (int destination : destinations) {
            tables.setColumn(destination, column);
            for (int goal : goals) {
                tables.setChoice(goal, destination, lastHop(goal, destination));
            }
            tables.setChoice(destination, destination, Choice.NONE);
        }
    }

    private Choice lastHop(int node, int destination) {
        return Choice.of(
                topology.linkedPorts(node)
                        .filter(port -> topology.peer(node, port) == destination)
                        .toArray());
    }

    private Choice choiceOf(int node) {
        int[] costs = new int[topology.portCount(node)];
        for (int port = 0; port < costs.length; port++) {
            int peer = topology.peer(node, port);
            if (peer != Topology.NONE && topology.relays(peer)) {
                costs[port] = search.cost(node, peer);
            }
        }
        return known.computeIfAbsent(IntBuffer.wrap(costs), _ -> toChoice(costs));
    }

    private static Choice toChoice(int[] costs) {
        int[] ports =
                IntStream.range(0, costs.length)
                        .filter(port -> costs[port] != Search.UNUSED)
                        .toArray();
        return Choice.of(ports, Arrays.stream(ports).map(port -> costs[port]).toArray());
    }
}
