package io.ubswitch.lab.plan;

import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.FabricCheck;
import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Topology;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A plan's topology and tables. Nodes and ports keep the plan's numbers. */
public final class Routes {
    private static final int STEPS_FOR_CUTS = 4;

    private Routes() {}

    /** The routes that the plan gives, or else those that its engine makes. */
    public static Tables of(Plan plan) {
        return of(plan, Set.of());
    }

    /**
     * The same while some links are cut. Given routes stay as they are.
     *
     * @throws IllegalArgumentException if the tables would be too large
     */
    public static Tables of(Plan plan, Set<Cable> cut) {
        if (plan.routes().isEmpty()) {
            return engineOf(plan).route(topologyOf(plan, cut));
        }
        var tables = new Tables(topologyOf(plan, Set.of()));
        Map<List<Integer>, Map<Integer, Integer>> costs = new HashMap<>();
        for (GivenRoute route : plan.routes()) {
            if (tables.topology().peer(route.out().node(), route.out().number()) != Topology.NONE) {
                costs.computeIfAbsent(
                                List.of(route.out().node(), route.destination()),
                                _ -> new TreeMap<>())
                        .merge(route.out().number(), route.cost(), Math::min);
            }
        }
        costs.forEach(
                (ends, byPort) ->
                        tables.setChoice(ends.getFirst(), ends.getLast(), Choice.of(byPort)));
        return tables;
    }

    /**
     * The lane that hosts use for each priority. The last lanes stay free for the frames that an
     * engine's routes move up, and the priorities past the others share a lane.
     */
    public static List<Integer> laneByPriority(Plan plan, Tables tables) {
        int steps = 0;
        if (plan.routes().isEmpty()
                && plan.tasks().stream().anyMatch(task -> task.priority() > 0)) {
            // Each cut can add a valley.
            long cuts =
                    plan.events().stream()
                            .filter(event -> event.kind() == LinkEvent.Kind.CUT)
                            .count();
            steps = FabricCheck.of(tables).laneSteps() + (int) Math.min(cuts, STEPS_FOR_CUTS);
        }
        int lastLane = Math.max(0, plan.settings().get(Settings.LANES) - 1 - steps);
        return IntStream.range(0, NetworkSettings.SERVICE_LEVELS)
                .mapToObj(priority -> Math.min(priority, lastLane))
                .toList();
    }

    /** The engine that makes the routes of a plan that gives none. */
    public static RoutingEngine engineOf(Plan plan) {
        String name = plan.settings().get(Settings.ROUTING);
        return name.equals(Settings.USUAL_ROUTING)
                ? RoutingEngine.DEFAULT
                : RoutingEngine.named(name);
    }

    public static Topology topologyOf(Plan plan, Set<Cable> cut) {
        BitSet relays = plan.routes().isEmpty() ? neededRelays(plan) : routedRelays(plan);
        Topology.Builder builder = Topology.builder();
        for (int node = 0; node < plan.nodes().size(); node++) {
            Role hostRole = relays.get(node) ? Role.RELAY : Role.HOST;
            builder.add(
                    plan.nameOf(node), plan.nodes().get(node).isHost() ? hostRole : Role.SWITCH);
        }
        for (Cable cable : plan.cables()) {
            if (!cut.contains(cable)) {
                builder.link(
                        cable.one().node(),
                        cable.one().number(),
                        cable.other().node(),
                        cable.other().number());
            }
        }
        return builder.build();
    }

    /** The hosts that some route leads into on its way to another. */
    private static BitSet routedRelays(Plan plan) {
        Map<Port, Integer> neighbours = new HashMap<>();
        for (Cable cable : plan.cables()) {
            neighbours.put(cable.one(), cable.other().node());
            neighbours.put(cable.other(), cable.one().node());
        }
        var relays = new BitSet();
        for (GivenRoute route : plan.routes()) {
            Integer next = neighbours.get(route.out());
            if (next != null && next != route.destination()) {
                relays.set(next);
            }
        }
        relays.and(withSeveralLinks(plan));
        return relays;
    }

    /** None if some network of switches reaches every host; otherwise all that can. */
    private static BitSet neededRelays(Plan plan) {
        int[] networks = IntStream.range(0, plan.nodes().size()).toArray();
        IntPredicate isHost = node -> plan.nodes().get(node).isHost();
        for (Cable cable : plan.cables()) {
            if (!isHost.test(cable.one().node()) && !isHost.test(cable.other().node())) {
                networks[rootOf(networks, cable.one().node())] =
                        rootOf(networks, cable.other().node());
            }
        }
        Map<Integer, Set<Integer>> hostsByNetwork = new HashMap<>();
        for (Cable cable : plan.cables()) {
            for (Port end : List.of(cable.one(), cable.other())) {
                int far = cable.opposite(end).node();
                if (isHost.test(end.node()) && !isHost.test(far)) {
                    hostsByNetwork
                            .computeIfAbsent(rootOf(networks, far), _ -> new HashSet<>())
                            .add(end.node());
                }
            }
        }
        long hostCount = plan.nodes().stream().filter(Node::isHost).count();
        boolean reachesAll =
                hostsByNetwork.values().stream().anyMatch(hosts -> hosts.size() == hostCount);
        return reachesAll ? new BitSet() : withSeveralLinks(plan);
    }

    private static int rootOf(int[] parents, int member) {
        int node = member;
        while (parents[node] != node) {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        return node;
    }

    private static BitSet withSeveralLinks(Plan plan) {
        var linked = new BitSet();
        var several = new BitSet();
        for (Cable cable : plan.cables()) {
            for (int node : new int[] {cable.one().node(), cable.other().node()}) {
                several.set(node, linked.get(node));
                linked.set(node);
            }
        }
        return several;
    }
}
