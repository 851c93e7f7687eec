package io.ubswitch.deploy.fuzz;

import io.ubswitch.forwarding.FabricMember;
import io.ubswitch.forwarding.ManagedSwitch;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.RouteLayers;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.policy.LaneMaps;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.link.IpLink;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.management.SwitchAgent;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.ScanPacket;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A whole switch with its agents, on the caller's thread and clock. */
public final class SocketlessSwitch implements AutoCloseable {
    /** The kinds of port. A port is named after its kind, in lower case. */
    public enum Kind {
        RAW,
        UNTRUSTED,
        TUN,
        UDP
    }

    static final int CNA = 0x100;

    private static final QueueSettings QUEUES =
            new QueueSettings(
                    32 << 10,
                    List.of(),
                    Map.of(),
                    new MarkSettings(4096, 16 << 10, false),
                    QueueSettings.UNPACED);

    public final Switch core;
    public final SwitchAgent agent;
    final FabricMember member;
    final List<Sent> sent = new ArrayList<>();

    /** The replies that have come for a fabric manager on this switch. */
    final List<ScanPacket> replies = new ArrayList<>();

    long nowNs;

    private final Arena memory = Arena.ofShared();
    private final Shard shard;

    /** CNAs 0x200 and up lead to the first two ports, and all else to the last. */
    public SocketlessSwitch(String name, int cna, Kind... kinds) {
        List<PortSettings> ports = new ArrayList<>();
        for (Kind kind : kinds) {
            ports.add(port(kind, Neighbour.ofSwitch(name, ports.size())));
        }
        core =
                new Switch(
                        new SwitchSettings(name, cna, 500_000_000, true, 1, ports),
                        memory,
                        _ -> {});
        shard = core.shards().getFirst();
        var routes = new RouteLayers(core);
        routes.setStatics(
                RouteTable.EMPTY
                        .with(
                                Prefix.cna(0x200, 16),
                                new Paths(
                                        List.of(new Paths.Path(0, 1, 1), new Paths.Path(1, 1, 2))))
                        .with(
                                Prefix.DEFAULT,
                                new Paths(List.of(new Paths.Path(kinds.length - 1, 1, 1)))));
        agent = new SwitchAgent(new ManagedSwitch(core, _ -> false), new Random(1), _ -> {});
        member = new FabricMember(core, Guid.ofSwitch(name), routes, replies::add);
        run(0);
    }

    void receive(int port, byte[] datagram) {
        Sent.deliver(datagram, core.port(port).link());
        shard.forwardFrom(core.port(port));
    }

    /** Lets time pass, forwards, and lets the agents answer. */
    void run(long elapsedNs) {
        nowNs += elapsedNs;
        shard.advanceTo(nowNs);
        shard.doWork();
        core.localNode()
                .poll(
                        (port, buffer, offset, length) -> {
                            MemorySegment frame = buffer.asSlice(offset, length);
                            if (!member.onFrame(port, frame, nowNs)) {
                                agent.onFrame(port, frame, nowNs);
                            }
                        });
        member.poll(nowNs);
        shard.doWork();
    }

    long total(PortCounter counter) {
        return core.ports().stream().mapToLong(port -> port.counters().get(counter)).sum();
    }

    long drops() {
        return core.ports().stream()
                .flatMapToLong(port -> Stream.of(DropReason.values()).mapToLong(port.drops()::get))
                .sum();
    }

    @Override
    public void close() {
        memory.close();
    }

    private PortSettings port(Kind kind, Neighbour self) {
        sent.add(new Sent());
        LinkSettings udp =
                LinkFuzz.settings(new LinkOptions(self, false, LinkOptions.NEVER_QUIET, null));
        return new PortSettings(
                kind.name().toLowerCase(Locale.ROOT),
                sent.getLast(),
                (sink, listener) ->
                        switch (kind) {
                            case RAW, UNTRUSTED -> new RawLink(sink, listener, memory);
                            case TUN ->
                                    new IpLink(
                                            new IpLink.Settings(1, false, 1500),
                                            () -> null,
                                            sink,
                                            listener,
                                            memory);
                            case UDP ->
                                    new ReliableLink(
                                            udp,
                                            sink,
                                            listener,
                                            memory,
                                            new Random(self.hashCode()));
                        },
                kind == Kind.UDP ? (long) udp.laneCount() * udp.laneBytes() : 0,
                new PortPolicy(Partitions.OPEN, LaneMaps.NONE, kind != Kind.UNTRUSTED),
                QUEUES);
    }
}
