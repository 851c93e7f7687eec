package io.ubswitch.endpoint.engine;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.link.SimulatedWire;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;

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

    /** One port of the switch, and whatever runs behind it. */
    final class Host {
        final int cna = 0x000201 + hosts.size();
        final SimulatedWire up = new SimulatedWire(() -> nowNs, 10_000, random);
        final SimulatedWire down = new SimulatedWire(() -> nowNs, 10_000, random);
        long bitsPerSecond = QueueSettings.UNPACED;
        Node node;

        /** Datagrams wait in the socket's buffer. */
        boolean isPaused;

        Node start(int bytes) {
            var engine =
                    new Engine(
                            new EngineSettings(cna, settings, RECEIVER_TIMEOUT_NS),
                            List.of(listener -> link(up, listener)),
                            random);
            node = new Node(cna, engine, bytes);
            random.nextBytes(node.bytes);
            return node;
        }

        void kill() {
            node = null;
        }

        private long step() {
            if (isPaused) {
                return NO_DEADLINE;
            }
            if (node == null) {
                down.deliverTo(nowhere);
                return NO_DEADLINE;
            }
            node.engine.advanceTo(nowNs);
            down.deliverTo(node.engine.link(0));
            node.poll(nowNs);
            return node.engine.nextDeadlineNs();
        }
    }

    final Random random;
    final List<Host> hosts = new ArrayList<>();
    long nowNs;

    private final boolean isRaw;
    private final TransportSettings settings;
    private final Link nowhere;
    private Switch core;

    private Fabric(long seed, int hostCount, boolean isRaw, TransportSettings settings) {
        random = new Random(seed);
        this.isRaw = isRaw;
        this.settings = settings;
        nowhere =
                new RawLink(
                        new SimulatedWire(() -> 0, 0, random), (_, _, _, _) -> {}, Arena.ofAuto());
        while (hosts.size() < hostCount) {
            hosts.add(new Host());
        }
        startSwitch();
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

    void startSwitch() {
        List<PortSettings> ports = new ArrayList<>();
        for (Host host : hosts) {
            long grantedBytes = isRaw ? 0 : (long) LINK.laneCount() * LINK.laneBytes();
            ports.add(
                    new PortSettings(
                            "p" + ports.size(),
                            host.down,
                            this::link,
                            grantedBytes,
                            PortPolicy.OPEN,
                            new QueueSettings(
                                    1 << 20,
                                    List.of(),
                                    Map.of(),
                                    new MarkSettings(4096, 32_768, false),
                                    host.bitsPerSecond)));
        }
        core =
                new Switch(
                        new SwitchSettings("sw", 1, 500 * MS, false, 1, ports),
                        new LazyMemory(),
                        _ -> {});
        for (int port = 0; port < hosts.size(); port++) {
            core.publish(
                    core.routes()
                            .with(
                                    Prefix.cna(host(port).cna, 24),
                                    new Paths(List.of(new Paths.Path(port, 1, 1)))));
        }
    }

    void killSwitch() {
        core = null;
    }

    /** Loses, repeats and delays this share of the datagrams on every wire. */
    void setFaults(double rate) {
        for (Host host : hosts) {
            host.up.setFaults(rate, rate, rate);
            host.down.setFaults(rate, rate, rate);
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
            assertAllCreditIsBack(host.node.engine.link(0));
        }
        for (SwitchPort port : core.ports()) {
            assertThat(port.counters().get(PortCounter.QUEUED_BYTES)).isZero();
            assertAllCreditIsBack(port.link());
        }
    }

    private static void assertAllCreditIsBack(Link link) {
        if (link instanceof ReliableLink reliable) {
            assertThat(reliable.availableCells(0)).isEqualTo(LANE_CELLS);
            assertThat(reliable.awaitsAck()).isFalse();
        }
    }

    private Link link(DatagramSink wire, LinkListener listener) {
        return isRaw
                ? new RawLink(wire, listener, Arena.ofAuto())
                : new ReliableLink(LINK, wire, listener, Arena.ofAuto(), random);
    }

    /** Runs everything once, and returns when the next thing happens. */
    private long step() {
        long nextNs = NO_DEADLINE;
        for (Host host : hosts) {
            nextNs = Math.min(nextNs, host.step());
        }
        if (core == null) {
            hosts.forEach(host -> host.up.deliverTo(nowhere));
        } else {
            Shard shard = core.shards().getFirst();
            shard.advanceTo(nowNs);
            for (SwitchPort port : shard.ports()) {
                if (shard.canReceive() && host(port.index()).up.deliverTo(port.link()) > 0) {
                    shard.forwardFrom(port);
                }
            }
            shard.doWork();
            nextNs = Math.min(nextNs, shard.nextDeadlineNs());
        }
        for (Host host : hosts) {
            nextNs = Math.min(nextNs, host.up.nextArrivalNs());
            nextNs = Math.min(nextNs, host.isPaused ? NO_DEADLINE : host.down.nextArrivalNs());
        }
        return nextNs;
    }
}
