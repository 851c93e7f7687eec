package io.ubswitch.testkit;

import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.Idler;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import java.io.IOException;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The daemon's switch, with its default settings, on one thread and with jacks for ports. */
final class EmbeddedSwitch {
    static final int PORTS = 128;

    private static final String NAME = "testkit";
    private static final long QUEUE_TIMEOUT_NS = 500_000_000;
    private static final long FAILOVER_NS = 60_000_000;
    private static final QueueSettings QUEUES =
            new QueueSettings(
                    2 << 20,
                    List.of(),
                    Map.of(),
                    new MarkSettings(32 << 10, 256 << 10, false),
                    QueueSettings.UNPACED);

    private final SegmentAllocator memory = new LazyMemory();
    private final List<Jack> jacks = Stream.generate(Jack::new).limit(PORTS).toList();
    private final Switch core;
    private final List<SwitchPort> ports;
    private final Poller poller;
    private final Thread thread;
    private volatile boolean isStopping;
    private volatile @Nullable Throwable failure;

    EmbeddedSwitch() throws IOException {
        List<PortSettings> settings = IntStream.range(0, PORTS).mapToObj(this::settings).toList();
        core =
                new Switch(
                        new SwitchSettings(
                                NAME, SwitchSettings.NO_CNA, QUEUE_TIMEOUT_NS, false, 1, settings),
                        memory,
                        _ -> {});
        ports = core.ports();
        poller = new Poller();
        thread = Thread.ofPlatform().name("ubswitch-testkit").daemon().start(this::run);
    }

    /** Puts a new plug into a free port, which has no faults. */
    synchronized Plug connect() {
        for (int port = 0; port < PORTS; port++) {
            if (jacks.get(port).isFree()) {
                var plug = new Plug(port);
                plug.toSwitch.wakeOnInput(poller);
                jacks.get(port).insert(plug);
                inject(plug, FaultSettings.NONE);
                return plug;
            }
        }
        throw new IllegalStateException(
                "all %d ports of the switch are in use; close an endpoint first".formatted(PORTS));
    }

    boolean isUp(Plug plug) {
        return jacks.get(plug.switchPort).serves(plug) && ports.get(plug.switchPort).isUp();
    }

    synchronized void inject(Plug plug, FaultSettings faults) {
        if (!plug.isPulled()) { // Or the port may be another's by now.
            ports.get(plug.switchPort).inject(faults, FaultSettings.NONE, memory);
            poller.wake();
        }
    }

    void publish(RouteTable routes) {
        core.publish(routes);
    }

    void requireHealthy() {
        if (failure != null) {
            throw new IllegalStateException("the switch stopped on a fault of its own", failure);
        }
    }

    /** Returns once the thread has ended. */
    void stop() {
        isStopping = true;
        poller.wake();
        Threads.join(thread);
        poller.close();
    }

    private PortSettings settings(int port) {
        var options = new LinkOptions(Neighbour.ofSwitch(NAME, port), false, FAILOVER_NS, null);
        LinkSettings link =
                LinkSettings.defaults(Wire.MAX_DATAGRAM_BYTES, Wire.BUFFER_BYTES)
                        .withOptions(options);
        return new PortSettings(
                "p" + port,
                jacks.get(port),
                (sink, listener) ->
                        new ReliableLink(link, sink, listener, memory, new SplittableRandom()),
                (long) link.laneCount() * link.laneBytes(),
                PortPolicy.OPEN,
                QUEUES);
    }

    private void run() {
        try {
            Shard shard = core.shards().getFirst();
            var batch = new ReceiveBatch();
            var idler = new Idler();
            long originNs = System.nanoTime();
            while (!isStopping) {
                long nowNs = System.nanoTime() - originNs;
                shard.advanceTo(nowNs);
                int work = receive(shard, batch) + shard.doWork();
                long sleepNs = idler.timeoutNs(work, nowNs, shard.nextDeadlineNs());
                if (sleepNs > 0) {
                    poller.poll(sleepNs);
                }
            }
        } catch (RuntimeException | Error fault) {
            failure = fault;
            throw fault;
        }
    }

    private int receive(Shard shard, ReceiveBatch batch) {
        int work = 0;
        for (SwitchPort port : ports) {
            int count = jacks.get(port.index()).receive(batch, port.link());
            if (count > 0) {
                shard.forwardFrom(port);
                work += count;
            }
        }
        return work;
    }
}
