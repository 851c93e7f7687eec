package io.ubswitch.fabric.manager;

import io.ubswitch.fabric.discovery.Calls;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.fabric.discovery.Ways;
import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.routing.Transition;
import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.RoutePage;
import io.ubswitch.management.message.Vendor;
import io.ubswitch.management.message.Way;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Brings the nodes' routes to a set of tables, in the stages of a {@link Transition}, and writes
 * only what differs.
 */
final class Installation implements Transition.Installed {
    /** A node of the tables' topology. */
    record Member(Node node, int cna, NodeTable table) {}

    private final Calls calls;
    private final List<Member> members;
    private final PortCnas portCnas;
    private final Tables wanted;
    private final Deque<Runnable> stages = new ArrayDeque<>();

    // Few routes differ, so each is converted once and then shared.
    private final Map<Choice, List<Way>> waysByChoice = new HashMap<>();
    private final Map<List<Way>, Choice> choiceByWays = new HashMap<>();

    private int written;

    /** The members are in the order of the topology's nodes. */
    Installation(Calls calls, List<Member> members, PortCnas portCnas, Tables wanted) {
        this.portCnas = portCnas;
        this.calls = calls;
        this.members = members;
        this.wanted = wanted;
    }

    @Override
    public Choice choice(int node, int destination) {
        return choiceByWays.computeIfAbsent(installed(node, destination), Ways::toChoice);
    }

    @Override
    public BitSet upPorts(int node) {
        return members.get(node).table.upPorts();
    }

    /** How many routes have been written. */
    int written() {
        return written;
    }

    /** It ends early if a switch fails, since the stages after that might not be safe. */
    void run(long nowNs, Runnable onDone, Runnable onFailed) {
        Transition order = Transition.between(this, wanted);
        stages.add(() -> order.widen().forEach(this::setUpPorts));
        for (SortedMap<Integer, BitSet> stage : order.routes()) {
            stages.add(() -> stage.forEach((node, to) -> writeRoutes(node, to.stream())));
        }
        stages.add(this::tellHostsWithOneLink);
        stages.add(this::routeNewPortCnas);
        stages.add(() -> order.narrow().forEach(this::setUpPorts));
        stages.add(() -> noteUnwanted(nowNs));
        nextStage(onDone, onFailed);
    }

    static void write(Calls calls, Member member, NavigableMap<Integer, List<Way>> routes) {
        for (RoutePage page : RoutePage.allOf(routes)) {
            calls.ask(
                    member.node,
                    Vendor.WRITE_ROUTES,
                    Bytes.of(page::writeTo),
                    _ -> member.table.put(page));
        }
    }

    private void nextStage(Runnable onDone, Runnable onFailed) {
        if (members.stream().anyMatch(one -> one.node.isSwitch() && !one.node.answers())) {
            onFailed.run();
        } else if (stages.isEmpty()) {
            onDone.run();
        } else {
            stages.removeFirst().run();
            calls.then(() -> nextStage(onDone, onFailed));
        }
    }

    /** Such a host may have a second link that is draining, which it must learn to leave. */
    private void tellHostsWithOneLink() {
        for (int node = 0; node < members.size(); node++) {
            if (!wanted.hasTable(node) && members.get(node).node.ports().size() > 1) {
                writeRoutes(node, wanted.topology().nodes());
            }
        }
    }

    /** Those whose switch's route has changed were written along with it. */
    private void routeNewPortCnas() {
        for (int node : wanted.nodesWithTables().toArray()) {
            writeRoutes(node, portCnas.switches());
        }
    }

    /** Removals are left to {@link NodeTable#expired}. */
    private void writeRoutes(int node, IntStream destinations) {
        NavigableMap<Integer, List<Way>> routes = new TreeMap<>();
        for (int destination : destinations.toArray()) {
            List<Way> ways =
                    waysByChoice.computeIfAbsent(wanted.choice(node, destination), Ways::of);
            routes.put(members.get(destination).cna, ways);
            if (members.get(node).node.isSwitch()) {
                portCnas.on(destination)
                        .forEach(
                                (cna, port) ->
                                        routes.put(
                                                cna,
                                                node == destination
                                                        ? List.of(new Way(port, 1))
                                                        : ways));
            }
        }
        NodeTable table = members.get(node).table;
        routes.entrySet()
                .removeIf(
                        route ->
                                route.getValue().isEmpty()
                                        || route.getValue().equals(table.ways(route.getKey())));
        written += routes.size();
        write(calls, members.get(node), routes);
    }

    private void setUpPorts(int node, BitSet ports) {
        Member member = members.get(node);
        calls.ask(
                member.node,
                Vendor.SET_UP_PORTS,
                Bytes.of(bytes -> Bytes.putPorts(bytes, ports)),
                _ -> member.table.setUpPorts(ports));
    }

    private void noteUnwanted(long nowNs) {
        Map<Integer, Integer> nodeByCna = new HashMap<>();
        members.forEach(member -> nodeByCna.put(member.cna, nodeByCna.size()));
        portCnas.switches()
                .forEach(
                        edge ->
                                portCnas.on(edge)
                                        .keySet()
                                        .forEach(cna -> nodeByCna.put(cna, edge)));
        for (int index = 0; index < members.size(); index++) {
            int node = index;
            IntPredicate isWanted =
                    cna -> {
                        Integer destination = nodeByCna.get(cna);
                        return destination != null
                                && (!wanted.choice(node, destination).isEmpty()
                                        || portCnas.on(node).containsKey(cna));
                    };
            members.get(node).table.keepOnly(isWanted, nowNs);
        }
    }

    private List<Way> installed(int node, int destination) {
        return members.get(node).table.ways(members.get(destination).cna);
    }
}
