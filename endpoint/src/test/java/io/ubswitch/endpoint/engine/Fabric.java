package io.ubswitch.endpoint.engine;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.link.SimulatedWire;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Endpoints around the production switch, on a clock that jumps to the next event. */
final class Fabric {
    static final long MS = 1_000_000;
    static final long SECOND = 1000 * MS;
    static final long PEER_TIMEOUT_NS = 15 * SECOND;
    static final long RECEIVER_TIMEOUT_NS = 60 * SECOND;

    private static final int LANE_CELLS = 1000;
    private static final LinkSettings LINK =
            new LinkSettings(
                    2,
                    LANE_CELLS * 160,
                    1 << 3,
                    1472,
                    425_984,
                    1 << 18,
                    MS,
                    100 * MS,
                    3 * SECOND,
                    LinkOptions.PLAIN);

    /** The far ends of one or more ports, and whatever runs behind them. */
    final class Host {
        final int cna = 0x000201 + hosts.size();
        final List<Cable> cables = new ArrayList<>();
        final SimulatedWire up;
        final SimulatedWire down;
        NetworkSettings network;
        TransportSettings transport = settings;
        HeaderFormat format = HeaderFormat.CNA24;
        Node node;

        /** The pace of the switch's port towards it, from the switch's next start. */
        long bitsPerSecond = QueueSettings.UNPACED;

        /** Datagrams wait in the socket's buffer. */
        boolean isPaused;

        /** Runs in each cycle, and the host then cycles only when it has input or a deadline. */
        Runnable workload;

        /** How long after its next reason to run a host with a workload really does. */
        LongSupplier latenessNs = () -> 0;

        private long wakeNs;

        /** With several ports, each has a Port CNA. */
        Host(long delayNs, SimulatedSwitch... switches) {
            List<Integer> portCnas = new ArrayList<>();
            for (SimulatedSwitch each : switches) {
                cables.add(newCable(delayNs));
                portCnas.add(switches.length == 1 ? 0 : cna + 0x1000 * cables.size());
                each.attach(cables.getLast(), cna, portCnas.getLast());
            }
            network = NetworkSettings.of(cna, portCnas);
            up = cables.getFirst().up;
            down = cables.getFirst().down;
        }

        Node start(int bytes) {
            List<Function<LinkListener, Link>> ports = new ArrayList<>();
            cables.forEach(cable -> ports.add(listener -> link(cable.up, cable.tap(listener))));
            var chosen = new EngineSettings(network, transport, format, RECEIVER_TIMEOUT_NS);
            node = new Node(cna, new Engine(chosen, ports, random), bytes);
            random.nextBytes(node.bytes);
            return node;
        }

        void kill() {
            node = null;
        }

        private void step() {
            if (isPaused || (workload != null && nextNs() > nowNs)) {
                return;
            }
            if (node == null) {
                cables.forEach(cable -> cable.down.deliverTo(nowhere));
                return;
            }
            node.engine.advanceTo(nowNs);
            for (int port = 0; port < cables.size(); port++) {
                cables.get(port).down.deliverTo(node.engine.link(port));
            }
            node.poll(nowNs);
            if (workload != null) {
                workload.run();
                node.poll(nowNs);
                wakeNs = NO_DEADLINE;
            }
        }

        private long nextNs() {
            if (isPaused) {
                return NO_DEADLINE;
            }
            long nextNs = node == null ? NO_DEADLINE : node.engine.nextDeadlineNs();
            for (Cable cable : cables) {
                nextNs = Math.min(nextNs, cable.down.nextArrivalNs());
            }
            if (workload == null) {
                return nextNs;
            }
            if (wakeNs == NO_DEADLINE && nextNs <= nowNs) {
                wakeNs = nowNs + latenessNs.getAsLong();
            }
            return wakeNs == NO_DEADLINE ? nextNs : wakeNs;
        }
    }

    final Random random;
    final List<Host> hosts = new ArrayList<>();
    long nowNs;

    private final List<SimulatedSwitch> switches = new ArrayList<>();
    private final List<Cable> allCables = new ArrayList<>();
    private final LinkSettings links;
    private final TransportSettings settings;
    private final Link nowhere;

    /** A fabric with nothing in it yet. With no settings for its links, they are raw. */
    Fabric(long seed, LinkSettings links, TransportSettings settings) {
        random = new Random(seed);
        this.links = links;
        this.settings = settings;
        nowhere =
                new RawLink(
                        new SimulatedWire(() -> 0, 0, random), (_, _, _, _) -> {}, Arena.ofAuto());
    }

    private Fabric(long seed, int hostCount, boolean isRaw, TransportSettings settings) {
        this(seed, isRaw ? null : LINK, settings);
        SimulatedSwitch only = addSwitch();
        only.marks = new MarkSettings(4096, 32_768, false);
        while (hosts.size() < hostCount) {
            addHost(10_000, only);
        }
        startSwitch();
    }

    /** An empty fabric with the product's defaults, and two lanes. */
    static Fabric withDefaults(long seed) {
        return new Fabric(seed, usualLinks(2), TransportSettings.defaults(8192, PEER_TIMEOUT_NS));
    }

    static LinkSettings usualLinks(int lanes) {
        var usual = LinkSettings.defaults(65_507, 4 << 20);
        return usual.withLanes(lanes, usual.laneBytes());
    }

    static Fabric ofUdpLinks(long seed, int hostCount) {
        return new Fabric(
                seed, hostCount, false, TransportSettings.defaults(8192, PEER_TIMEOUT_NS));
    }

    /** Nothing below the transport repairs anything here, so its timer and window are smaller. */
    static Fabric ofRawLinks(long seed, int hostCount, int mtu) {
        var settings =
                new TransportSettings(
                        mtu,
                        16,
                        MS / 10,
                        new TransportSettings.Timeouts(MS, MS, 16 * MS, PEER_TIMEOUT_NS));
        return new Fabric(seed, hostCount, true, settings);
    }

    Host host(int index) {
        return hosts.get(index);
    }

    SimulatedSwitch addSwitch() {
        switches.add(new SimulatedSwitch("sw" + (switches.isEmpty() ? "" : switches.size())));
        return switches.getLast();
    }

    /** Adds a host with a port to each of these switches. */
    Host addHost(long delayNs, SimulatedSwitch... neighbours) {
        hosts.add(new Host(delayNs, neighbours));
        return hosts.getLast();
    }

    /** The cable's {@code down} leads from the first switch to the second. */
    Cable join(SimulatedSwitch from, SimulatedSwitch to, long delayNs) {
        Cable cable = newCable(delayNs);
        from.attach(cable, to);
        return cable;
    }

    /** Starts every switch, with routes over all shortest paths. */
    void startSwitch() {
        long grantedBytes = links == null ? 0 : (long) links.laneCount() * links.laneBytes();
        hosts.forEach(host -> host.cables.getFirst().bitsPerSecond = host.bitsPerSecond);
        switches.forEach(each -> each.start(this::link, grantedBytes));
        for (Host host : hosts) {
            switches.forEach(each -> each.routeTo(host.network));
        }
    }

    void killSwitch() {
        switches.forEach(SimulatedSwitch::kill);
    }

    /** Loses, repeats and delays this share of the datagrams on every wire. */
    void setFaults(double rate) {
        for (Cable cable : allCables) {
            cable.up.setFaults(rate, rate, rate);
            cable.down.setFaults(rate, rate, rate);
        }
    }

    Remote dataOf(Node owner, Node importer) {
        return find(importer, owner.cna, Directory.Name.ofSegment("data"));
    }

    Remote inboxOf(Node owner, Node importer) {
        return find(importer, owner.cna, Directory.Name.ofJetty("inbox"));
    }

    Remote find(Node importer, int cna, Directory.Name name) {
        Lookup lookup = importer.engine.directory().ask(cna, name);
        runUntil(lookup::isDone);
        assertThat(importer.engine.directory().end(lookup)).isEqualTo(Syndrome.NONE);
        return lookup.toRemote(Node.TOKEN);
    }

    void run(long durationNs) {
        long endNs = nowNs + durationNs;
        while (nowNs < endNs) {
            nowNs = Math.clamp(step(), nowNs + 1, endNs);
        }
    }

    void runUntil(BooleanSupplier condition) {
        long endNs = nowNs + 200 * SECOND;
        for (long nextNs = step(); !condition.getAsBoolean(); nextNs = step()) {
            if (nextNs > endNs) {
                throw new AssertionError("the awaited state never came");
            }
            nowNs = Math.max(nextNs, nowNs + 1);
        }
    }

    void runUntilDone(Node node, int completions) {
        runUntil(() -> node.done.size() >= completions);
    }

    /** Heals the wires, and checks that every buffer and credit has come back. */
    void assertComesToRest() {
        setFaults(0);
        run(3 * SECOND);
        for (Host host : hosts) {
            host.node.assertAtRest();
            for (int port = 0; port < host.cables.size(); port++) {
                assertAllCreditIsBack(host.node.engine.link(port));
            }
        }
        for (SimulatedSwitch each : switches) {
            for (SwitchPort port : each.ports()) {
                assertThat(port.counters().get(PortCounter.QUEUED_BYTES)).isZero();
                assertAllCreditIsBack(port.link());
            }
        }
    }

    private void assertAllCreditIsBack(Link link) {
        if (link instanceof ReliableLink reliable) {
            assertThat(reliable.availableCells(0)).isEqualTo(links.laneBytes() / 160);
            assertThat(reliable.awaitsAck()).isFalse();
        }
    }

    private Cable newCable(long delayNs) {
        allCables.add(new Cable(() -> nowNs, delayNs, random));
        return allCables.getLast();
    }

    private Link link(DatagramSink wire, LinkListener listener) {
        return links == null
                ? new RawLink(wire, listener, Arena.ofAuto())
                : new ReliableLink(links, wire, listener, Arena.ofAuto(), random);
    }

    /** Runs everything once, and returns when the next thing happens. */
    private long step() {
        hosts.forEach(Host::step);
        switches.forEach(each -> each.step(nowNs, nowhere));
        long nextNs = NO_DEADLINE;
        for (Host host : hosts) {
            nextNs = Math.min(nextNs, host.nextNs());
        }
        for (SimulatedSwitch each : switches) {
            nextNs = Math.min(nextNs, each.nextNs());
        }
        return nextNs;
    }
}
