package io.ubswitch.fabric.manager;

import io.ubswitch.fabric.discovery.Ways;
import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.shell.Gateway;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.link.Neighbour;
import io.ubswitch.management.agent.ManagedNode;
import io.ubswitch.management.agent.NodeAgent;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.PortInfo;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.Way;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Real agents and a real manager on a clock that jumps. The links carry only management frames, and
 * the nodes write down what they are told.
 */
final class PaperFabric {
    static final long MS = 1_000_000;
    static final long SWEEP_NS = 2000 * MS;
    private static final long HOP_NS = 50_000;

    final Topology topology;
    final List<PaperNode> nodes = new ArrayList<>();

    /** Runs after every change to a node's routes. */
    Runnable onRoutesChanged = () -> {};

    /** Sees each of a manager's requests, and may answer in the node's place. */
    BiFunction<PaperNode, ScanPdu, ScanPdu> onRequest = (_, _) -> null;

    double loss;
    int routesWritten;

    private record Due(long timeNs, long order, Runnable action) {}

    private final PriorityQueue<Due> agenda =
            new PriorityQueue<>(
                    Comparator.comparingLong(Due::timeNs).thenComparingLong(Due::order));
    private final Map<Integer, Consumer<ScanPacket>> clientByQueue = new HashMap<>();
    private final Random random;
    private long nowNs;
    private long order;

    PaperFabric(Topology topology, long seed) {
        this.topology = topology;
        random = new Random(seed);
        topology.nodes().forEach(number -> nodes.add(new PaperNode(number)));
    }

    static ManagerSettings settings(long id) {
        return settings(id, true, Map.of());
    }

    static ManagerSettings settings(
            long id, boolean admitsAll, Map<Guid, ManagerSettings.Registration> registered) {
        return new ManagerSettings(
                id,
                "m" + id,
                RoutingEngine.DEFAULT,
                SWEEP_NS,
                admitsAll,
                registered,
                IpNetworks.DEFAULT);
    }

    PaperNode node(String name) {
        return nodes.stream().filter(node -> node.name.equals(name)).findFirst().orElseThrow();
    }

    PaperFabric startAll() {
        nodes.forEach(PaperNode::start);
        return this;
    }

    Manager manage(String home, ManagerSettings settings, Map<Guid, Integer> stored) {
        return new Manager(node(home), settings, stored);
    }

    void run(long durationNs) {
        long endNs = nowNs + durationNs;
        while (!agenda.isEmpty() && agenda.peek().timeNs <= endNs) {
            nowNs = agenda.peek().timeNs;
            agenda.remove().action.run();
        }
        nowNs = endNs;
    }

    Map<String, Integer> cnas() {
        return nodes.stream()
                .collect(Collectors.toMap(node -> node.name, node -> node.addresses.cna()));
    }

    /** The routes in force, over the links that are up between nodes that have been started. */
    Tables tables() {
        Topology.Builder builder = Topology.builder();
        List<PaperNode> running = nodes.stream().filter(node -> node.agent != null).toList();
        running.forEach(node -> builder.add(node.name, topology.role(node.number)));
        for (Topology.Link link : topology.links()) {
            if (nodes.get(link.node()).isUp(link.port())) {
                builder.link(
                        running.indexOf(nodes.get(link.node())),
                        link.port(),
                        running.indexOf(nodes.get(link.peer())),
                        link.peerPort());
            }
        }
        var tables = new Tables(builder.build());
        for (int from = 0; from < running.size(); from++) {
            tables.setUpPorts(from, running.get(from).upPorts);
            for (int to = 0; to < running.size(); to++) {
                tables.setChoice(
                        from, to, Ways.toChoice(running.get(from).waysTo(running.get(to))));
            }
        }
        return tables;
    }

    Gateway gatewayAt(String home) {
        List<ScanPacket> arrived = new ArrayList<>();
        int queue = open(arrived::add);
        return (requests, _) -> {
            arrived.clear();
            requests.forEach(request -> node(home).submit(queue, request));
            run(5 * MS);
            return List.copyOf(arrived);
        };
    }

    private int open(Consumer<ScanPacket> client) {
        clientByQueue.put(clientByQueue.size() + 1, client);
        return clientByQueue.size();
    }

    private void after(long delayNs, Runnable action) {
        agenda.add(new Due(nowNs + delayNs, order++, action));
    }

    final class Manager {
        final List<String> log = new ArrayList<>();
        final List<FabricManager.Event> events = new ArrayList<>();
        final List<Effect> effects = new ArrayList<>();
        Map<Guid, Integer> stored;
        UnaryOperator<ScanPdu> damage = UnaryOperator.identity();
        int repliesToLose;

        private final PaperNode home;
        private final FabricManager manager;
        private final long originNs = nowNs;
        private final int queue = open(packet -> receive(packet.pdu()));
        private long alarmNs = -1;
        private boolean isStopped;

        private Manager(PaperNode home, ManagerSettings settings, Map<Guid, Integer> stored) {
            this.home = home;
            this.stored = stored;
            manager = new FabricManager(settings, stored);
            apply(List.of());
        }

        void stop() {
            isStopped = true;
        }

        void receive(ScanPdu pdu) {
            if (pdu.isReply() && repliesToLose > 0) {
                repliesToLose--;
                return;
            }
            var packet = ScanPacket.oneWay(List.of(), pdu.isReply() ? damage.apply(pdu) : pdu);
            after(HOP_NS, () -> apply(List.of(packet)));
        }

        private void send(ScanPacket request) {
            ScanPdu pdu = request.pdu();
            PaperNode asked =
                    nodes.stream()
                            .filter(node -> node.guid().equals(pdu.guid()))
                            .findAny()
                            .orElse(null);
            ScanPdu reply = asked == null ? null : onRequest.apply(asked, pdu);
            if (reply == null) {
                home.submit(queue, request);
            } else {
                receive(reply);
            }
        }

        private void apply(List<ScanPacket> arrived) {
            if (isStopped) {
                return;
            }
            events.add(new FabricManager.Event(nowNs - originNs, false, arrived));
            for (Effect effect : manager.apply(events.getLast())) {
                effects.add(effect);
                switch (effect) {
                    case Effect.Send send -> send(send.request());
                    case Effect.Store store -> stored = store.cnas();
                    case Effect.Log line -> log.add(line.text());
                }
            }
            long nextNs = Math.max(nowNs, originNs + manager.nextDeadlineNs());
            if (nextNs != alarmNs) {
                alarmNs = nextNs;
                after(
                        nextNs - nowNs,
                        () -> {
                            if (alarmNs == nextNs) {
                                alarmNs = -1;
                                apply(List.of());
                            }
                        });
            }
        }
    }

    final class PaperNode implements ManagedNode {
        final int number;
        final Map<Integer, List<Way>> routes = new HashMap<>();
        final BitSet cutPorts = new BitSet();
        final BitSet drainingPorts = new BitSet();
        String name;
        int staticCna;
        Map<Integer, Integer> portCnas = Map.of();
        Addresses addresses = Addresses.NONE;
        BitSet upPorts = new BitSet();

        /** Its links stay up, but it does nothing. */
        boolean isFrozen;

        private final long[] sessions;
        private NodeAgent agent;

        private PaperNode(int number) {
            this.number = number;
            name = topology.name(number);
            sessions = new long[topology.portCount(number)];
        }

        void start() {
            addresses =
                    staticCna == 0 ? Addresses.NONE : Addresses.NONE.withCna(staticCna).withUpi(1);
            agent =
                    new NodeAgent(
                            this,
                            addresses,
                            packet -> clientByQueue.get(packet.pdu().queue()).accept(packet));
            topology.linkedPorts(number).forEach(this::onLinkChanged);
        }

        void kill() {
            agent = null;
            routes.clear();
            upPorts = new BitSet();
            topology.linkedPorts(number).forEach(this::onLinkChanged);
        }

        void setCut(int port, boolean isCut) {
            cutPorts.set(port, isCut);
            onLinkChanged(port);
        }

        void setDraining(int port, boolean isDraining) {
            drainingPorts.set(port, isDraining);
            agent.poll(nowNs);
        }

        List<Way> waysTo(PaperNode other) {
            return lookUp(other.addresses.cna());
        }

        /** The names of the neighbours to which it would send a frame for the other. */
        List<String> nextHopsTo(String other) {
            return waysTo(node(other)).stream().map(way -> peer(way.port()).name).toList();
        }

        @Override
        public Guid guid() {
            return topology.relays(number) ? Guid.ofSwitch(name) : Guid.ofEndpoint(name);
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public int portCount() {
            return sessions.length;
        }

        @Override
        public Port port(int port) {
            if (!isUp(port)) {
                return Port.absent(port);
            }
            Neighbour far = peer(port).guid().onPort(topology.peerPort(number, port));
            var info =
                    new PortInfo(
                            port, true, far, false, drainingPorts.get(port), peer(port).isFrozen);
            return new Port(info, true, 16, sessions[port]);
        }

        @Override
        public int portCna(int port) {
            return portCnas.getOrDefault(port, 0);
        }

        @Override
        public PortReport report(int port) {
            return new PortReport(
                    port, "p" + port, Map.of(PortReport.Count.SESSIONS, sessions[port]));
        }

        @Override
        public void send(int port, MemorySegment frame) {
            long session = sessions[port];
            if (random.nextDouble() >= loss) {
                after(
                        HOP_NS,
                        () -> {
                            if (isUp(port) && session == sessions[port] && !peer(port).isFrozen) {
                                peer(port)
                                        .agent
                                        .onFrame(topology.peerPort(number, port), frame, nowNs);
                            }
                        });
            }
        }

        @Override
        public void useAddresses(Addresses given) {
            addresses = given;
        }

        @Override
        public void useRoutes(Map<Integer, List<Way>> changes) {
            routesWritten += changes.size();
            routes.putAll(changes);
            routes.values().removeIf(List::isEmpty);
            onRoutesChanged.run();
        }

        @Override
        public void useUpPorts(BitSet ports) {
            upPorts = ports;
        }

        @Override
        public List<Way> lookUp(int cna) {
            return routes.getOrDefault(cna, List.of());
        }

        private void submit(int queue, ScanPacket request) {
            agent.submit(request.with(request.pdu().numbered(queue, request.pdu().msn())), nowNs);
        }

        private PaperNode peer(int port) {
            return nodes.get(topology.peer(number, port));
        }

        private boolean isUp(int port) {
            return agent != null
                    && topology.peer(number, port) != Topology.NONE
                    && peer(port).agent != null
                    && !cutPorts.get(port)
                    && !peer(port).cutPorts.get(topology.peerPort(number, port));
        }

        private void onLinkChanged(int port) {
            sessions[port]++;
            peer(port).sessions[topology.peerPort(number, port)]++;
            for (PaperNode end : List.of(this, peer(port))) {
                if (end.agent != null) {
                    end.agent.poll(nowNs);
                }
            }
        }
    }
}
