package io.ubswitch.fabric.shell;

import io.ubswitch.fabric.discovery.Calls;
import io.ubswitch.fabric.discovery.Fabric;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.fabric.discovery.Readings;
import io.ubswitch.fabric.discovery.Survey;
import io.ubswitch.fabric.discovery.Ways;
import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.link.Link;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Description;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.Way;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** Reads a running fabric through one of its switches. It needs no manager, and changes nothing. */
public final class LiveFabric {
    /** With these attempts a node has a second and a half to answer. */
    private static final int PATIENCE = 5;

    private final Gateway gateway;
    private final List<ScanPacket> requests = new ArrayList<>();
    private final Calls calls = new Calls(requests::add, PATIENCE);
    private final long originNs = System.nanoTime();
    private final Fabric fabric;

    private LiveFabric(Gateway gateway) throws IOException, InterruptedException {
        this.gateway = gateway;
        List<Fabric> found = new ArrayList<>();
        Survey.start(calls, _ -> true, found::add);
        finishCalls();
        fabric = found.getFirst();
        if (fabric.answering().isEmpty()) {
            throw new IOException("the switch did not answer the survey in time; try again");
        }
    }

    /** Finds the nodes and links. */
    public static LiveFabric survey(Gateway gateway) throws IOException, InterruptedException {
        return new LiveFabric(gateway);
    }

    public Fabric fabric() {
        return fabric;
    }

    /** The {@linkplain Fabric#answering nodes that answer}, in that order, and their links. */
    public Topology topology() {
        return fabric.topologyOf(fabric.answering(), _ -> true);
    }

    /** Each node's ports by their numbers, with their names and counters. */
    public Map<Node, Map<Integer, PortReport>> readPorts()
            throws IOException, InterruptedException {
        Map<Node, Map<Integer, PortReport>> all = new HashMap<>();
        for (Node node : fabric.nodes()) {
            Map<Integer, PortReport> ports = new HashMap<>();
            all.put(node, ports);
            Readings.ports(calls, node, port -> ports.put(port.number(), port));
        }
        finishCalls();
        return all;
    }

    /** Gives the name of a port of one of these nodes, by its place among them. */
    public BiFunction<Integer, Integer, String> readPortNames(List<Node> nodes)
            throws IOException, InterruptedException {
        Map<Node, Map<Integer, PortReport>> ports = readPorts();
        return (node, port) -> {
            PortReport report = ports.getOrDefault(nodes.get(node), Map.of()).get(port);
            return report == null ? port.toString() : report.name();
        };
    }

    /** Those of all the nodes of {@link #topology}. */
    public Tables readTables() throws IOException, InterruptedException {
        return readTables(fabric.answering());
    }

    /**
     * The CNA routes in force among these nodes, static ones included. No route leads to a node
     * that has no CNA.
     *
     * @throws IOException also if a node stops answering meanwhile
     */
    public Tables readTables(List<Node> nodes) throws IOException, InterruptedException {
        var tables = new Tables(fabric.topologyOf(nodes, _ -> true));
        NavigableMap<Integer, List<Integer>> nodesByCna = new TreeMap<>();
        for (int node = 0; node < nodes.size(); node++) {
            Description description = nodes.get(node).description();
            tables.setUpPorts(node, description.upPorts());
            nodesByCna
                    .computeIfAbsent(description.addresses().cna(), _ -> new ArrayList<>())
                    .add(node);
        }
        nodesByCna.remove(Addresses.UNASSIGNED);
        Map<List<Way>, Choice> choices = new HashMap<>();
        for (int node : tables.nodesWithTables().toArray()) {
            BiConsumer<Integer, List<Way>> onRoute =
                    (cna, ways) -> {
                        Choice choice = choices.computeIfAbsent(ways, Ways::toChoice);
                        for (int destination : nodesByCna.getOrDefault(cna, List.of())) {
                            tables.setChoice(
                                    node, destination, destination == node ? Choice.NONE : choice);
                        }
                    };
            Readings.routesInForce(
                    calls,
                    nodes.get(node),
                    nodesByCna.navigableKeySet(),
                    page -> page.routes().forEach(onRoute));
        }
        finishCalls();
        for (Node node : nodes) {
            if (!node.answers()) {
                throw new IOException(
                        node.name() + " stopped answering while its routes were read; try again");
            }
        }
        return tables;
    }

    private void finishCalls() throws IOException, InterruptedException {
        long deadlineNs = calls.poll(nowNs());
        while (deadlineNs != Link.NO_DEADLINE) {
            List<ScanPacket> sent = List.copyOf(requests);
            requests.clear();
            for (ScanPacket packet : gateway.exchange(sent, deadlineNs - nowNs())) {
                if (packet.pdu().isReply()) {
                    calls.onReply(packet.pdu());
                }
            }
            deadlineNs = calls.poll(nowNs());
        }
    }

    private long nowNs() {
        return System.nanoTime() - originNs;
    }
}
