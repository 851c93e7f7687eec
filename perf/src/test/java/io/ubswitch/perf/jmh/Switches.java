package io.ubswitch.perf.jmh;

import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.LazyMemory;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Switches on ports in memory. The CNA {@link #FIRST_CNA} + n is routed to port n. */
public final class Switches {
    public static final int FIRST_CNA = 0x000200;

    private static final QueueSettings QUEUES =
            new QueueSettings(
                    1 << 20,
                    List.of(),
                    Map.of(),
                    new MarkSettings(64 << 10, 512 << 10, false),
                    QueueSettings.UNPACED);

    private Switches() {}

    /** Raw ports whose datagrams go nowhere. */
    public static Switch raw(int portCount, int shardCount, boolean hasLookupThreads) {
        DatagramSink nowhere = PortSettings.VACANT.sink();
        List<PortSettings> ports =
                IntStream.range(0, portCount)
                        .mapToObj(
                                port ->
                                        new PortSettings(
                                                "p" + port,
                                                nowhere,
                                                (sink, listener) ->
                                                        new RawLink(sink, listener, Arena.ofAuto()),
                                                0,
                                                PortPolicy.OPEN,
                                                QUEUES))
                        .toList();
        return assemble(ports, shardCount, hasLookupThreads);
    }

    /** One shard, with a udp port that sends on each wire. */
    static Switch udp(MemoryWire... wires) {
        long grantedBytes =
                (long) MemoryWire.SETTINGS.laneCount() * MemoryWire.SETTINGS.laneBytes();
        List<PortSettings> ports =
                IntStream.range(0, wires.length)
                        .mapToObj(
                                port ->
                                        new PortSettings(
                                                "p" + port,
                                                wires[port],
                                                (sink, listener) ->
                                                        new ReliableLink(
                                                                MemoryWire.SETTINGS,
                                                                sink,
                                                                listener,
                                                                Arena.ofAuto(),
                                                                new Random(100 + port)),
                                                grantedBytes,
                                                PortPolicy.OPEN,
                                                QUEUES))
                        .toList();
        return assemble(ports, 1, false);
    }

    public static long total(Switch core, PortCounter counter) {
        return core.ports().stream().mapToLong(port -> port.counters().get(counter)).sum();
    }

    /** Runs all that is still on its way, and fails unless every frame received was sent. */
    static void requireAllForwarded(Switch core) {
        core.prepare(core.settings()).apply();
        long received = total(core, PortCounter.RX_FRAMES);
        Timed.require(
                received > 0 && total(core, PortCounter.TX_FRAMES) == received,
                "every frame was forwarded");
    }

    private static Switch assemble(
            List<PortSettings> ports, int shardCount, boolean hasLookupThreads) {
        var core =
                new Switch(
                        SwitchSettings.blank("sw", shardCount).withPorts(ports),
                        hasLookupThreads,
                        new LazyMemory(),
                        _ -> {});
        for (int port = 0; port < ports.size(); port++) {
            var paths = new Paths(List.of(new Paths.Path(port, 1, 1)));
            core.publish(core.routes().with(Prefix.cna(FIRST_CNA + port, 24), paths));
        }
        return core;
    }
}
