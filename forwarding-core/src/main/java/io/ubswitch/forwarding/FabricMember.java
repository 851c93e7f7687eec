package io.ubswitch.forwarding;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.link.Counters;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.management.agent.ManagedNode;
import io.ubswitch.management.agent.NodeAgent;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.PortReport.Count;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.Way;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A switch as a fabric manager sees it. It belongs to the thread of the {@link LocalNode}. */
public final class FabricMember implements ManagedNode {
    /** Enough for a frame on each of the most ports that a daemon has, and their replies. */
    private static final int MAX_BACKLOG = 4096;

    private static final long BACKLOG_RETRY_NS = 200_000;
    private static final int CNA_BITS = 24;
    private static final int IPV6_BITS = 128;

    private record Unsent(int port, MemorySegment frame) {}

    private final Switch core;
    private final Guid guid;
    private final RouteLayers layers;
    private final NodeAgent agent;
    private final Deque<Unsent> backlog = new ArrayDeque<>();
    private final Map<Integer, Paths> pathsByCna = new HashMap<>();
    private IpNetworks networks = IpNetworks.DEFAULT;
    private int configuredCna = SwitchSettings.NO_CNA;
    private long portChangesSeen = -1;
    private long agentDeadlineNs = Link.NO_DEADLINE;

    /** The switch's links must advertise this GUID. The clients are as in {@link NodeAgent}. */
    public FabricMember(Switch core, Guid guid, RouteLayers layers, Consumer<ScanPacket> clients) {
        this.core = core;
        this.guid = guid;
        this.layers = layers;
        agent = new NodeAgent(this, Addresses.NONE, clients);
    }

    /** Takes a frame for the switch, and returns whether it was a fabric manager's business. */
    public boolean onFrame(int port, MemorySegment frame, long nowNs) {
        return NodeAgent.mayWant(frame, 0, (int) frame.byteSize())
                && agent.onFrame(port, frame, nowNs);
    }

    /** Sends a request for a manager that runs on this switch. */
    public void submit(ScanPacket request, long nowNs) {
        agent.submit(request, nowNs);
    }

    /** Call it whenever the thread wakes, and at the time that it returns. */
    public long poll(long nowNs) {
        if (core.settings().cna() != configuredCna) {
            configuredCna = core.settings().cna();
            agent.configureCna(
                    configuredCna == SwitchSettings.NO_CNA ? Addresses.UNASSIGNED : configuredCna);
        }
        if (core.portChanges() != portChangesSeen || nowNs >= agentDeadlineNs) {
            portChangesSeen = core.portChanges();
            agentDeadlineNs = agent.poll(nowNs);
        }
        sendBacklog();
        return Math.min(
                agentDeadlineNs, backlog.isEmpty() ? Link.NO_DEADLINE : nowNs + BACKLOG_RETRY_NS);
    }

    @Override
    public Guid guid() {
        return guid;
    }

    @Override
    public String name() {
        return core.settings().name();
    }

    @Override
    public int portCount() {
        return core.settings().ports().size();
    }

    @Override
    public Port port(int number) {
        if (number >= portCount()) {
            return Port.absent(number);
        }
        SwitchPort port = core.port(number);
        return Port.of(
                number,
                port.link(),
                port.isUp(),
                port.isTrusted(),
                port.drainState() != DrainState.NONE,
                port.isQuiet());
    }

    @Override
    public @Nullable PortReport report(int number) {
        SwitchPort port = core.port(number);
        Counters<PortCounter> counters = port.counters();
        Counters<LinkCounter> link = port.link().counters();
        long dropped = Arrays.stream(DropReason.values()).mapToLong(port.drops()::get).sum();
        return port.isVacant()
                ? null
                : new PortReport(
                        number,
                        port.name(),
                        Map.of(
                                Count.RX_FRAMES, counters.get(PortCounter.RX_FRAMES),
                                Count.RX_BYTES, counters.get(PortCounter.RX_BYTES),
                                Count.TX_FRAMES, counters.get(PortCounter.TX_FRAMES),
                                Count.TX_BYTES, counters.get(PortCounter.TX_BYTES),
                                Count.DROPPED_FRAMES, dropped,
                                Count.MARKED_FRAMES, counters.get(PortCounter.MARKED_FRAMES),
                                Count.QUEUED_BYTES, counters.get(PortCounter.QUEUED_BYTES),
                                Count.SESSIONS, link.get(LinkCounter.SESSIONS),
                                Count.RETRANSMITS, link.get(LinkCounter.RETRANSMITS)));
    }

    @Override
    public void send(int port, MemorySegment frame) {
        if (backlog.size() < MAX_BACKLOG) {
            backlog.addLast(new Unsent(port, frame));
        }
        sendBacklog();
    }

    @Override
    public void useAddresses(Addresses addresses) {
        core.assignCna(
                addresses.cna() == Addresses.UNASSIGNED ? SwitchSettings.NO_CNA : addresses.cna());
        if (!addresses.networks().equals(networks)) {
            Map<Prefix, @Nullable Paths> changes = new HashMap<>();
            pathsByCna.keySet().forEach(cna -> put(cna, null, changes));
            networks = addresses.networks();
            pathsByCna.forEach((cna, paths) -> put(cna, paths, changes));
            layers.changeManaged(changes);
        }
    }

    @Override
    public void useRoutes(Map<Integer, List<Way>> routes) {
        // Many destinations have the same ports; sharing those keeps a large table in the cache.
        Map<List<Way>, Paths> shared = new HashMap<>();
        Map<Prefix, @Nullable Paths> changes = new HashMap<>();
        routes.forEach(
                (cna, ways) -> {
                    Paths paths =
                            ways.isEmpty()
                                    ? null
                                    : shared.computeIfAbsent(ways, FabricMember::toPaths);
                    pathsByCna.compute(cna, (_, _) -> paths);
                    put(cna, paths, changes);
                });
        layers.changeManaged(changes);
    }

    @Override
    public void useUpPorts(BitSet ports) {
        core.publishUpPorts(ports);
    }

    @Override
    public List<Way> lookUp(int cna) {
        Paths paths = core.routes().lookupCna(cna);
        return paths == null
                ? List.of()
                : paths.toList().stream().map(path -> new Way(path.port(), path.cost())).toList();
    }

    /** A node's IP addresses go the way of its CNA. */
    private void put(int cna, @Nullable Paths paths, Map<Prefix, @Nullable Paths> changes) {
        changes.put(Prefix.cna(cna, CNA_BITS), paths);
        changes.put(Prefix.ipv4(networks.ipv4() | cna, Integer.SIZE), paths);
        changes.put(
                new Prefix(
                        Prefix.Family.IPV6,
                        networks.ipv6High(),
                        networks.ipv6Low() | cna,
                        IPV6_BITS),
                paths);
    }

    private void sendBacklog() {
        while (!backlog.isEmpty()) {
            Unsent next = backlog.getFirst();
            if (!core.localNode().send(next.port, next.frame, 0, (int) next.frame.byteSize())) {
                return;
            }
            backlog.removeFirst();
        }
    }

    private static Paths toPaths(List<Way> ways) {
        return new Paths(
                ways.stream().map(way -> new Paths.Path(way.port(), way.cost(), 1)).toList());
    }
}
