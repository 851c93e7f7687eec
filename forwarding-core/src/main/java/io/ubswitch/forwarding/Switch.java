package io.ubswitch.forwarding;

import io.ubswitch.forwarding.queue.PagePool;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.link.LinkSettings;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** A switch assembled from ports, shards and routes. Whoever makes it supplies threads and time. */
public final class Switch {
    /**
     * The most queue storage that one shard reserves. Past it, frames are dropped as queue_full.
     */
    private static final long MAX_POOL_BYTES = 16L << 30;

    /** Stands for the thread of the {@link LocalNode} where a shard's number is expected. */
    public static final int LOCAL_NODE = -1;

    private final SwitchSettings settings;
    private final SharedState shared;
    private final LocalNode localNode;
    private final List<Shard> shards = new ArrayList<>();

    /**
     * Assembles a switch with no routes.
     *
     * @param memory should commit memory only as it is touched: queues are sized for the worst case
     * @param wake called from another thread when the numbered shard, or {@link #LOCAL_NODE}, has
     *     work
     */
    public Switch(SwitchSettings settings, SegmentAllocator memory, IntConsumer wake) {
        this.settings = settings;
        shared = new SharedState(settings, wake);
        for (int shard = 0; shard < settings.shardCount(); shard++) {
            shards.add(
                    new Shard(
                            shard,
                            settings,
                            shared,
                            new PagePool(poolBytes(settings, shard), memory),
                            memory));
        }
        for (int port = 0; port < shared.ports.length; port++) {
            shared.ports[port] =
                    new SwitchPort(
                            port, settings, shards.get(settings.shardOf(port)), shared.states);
        }
        if (shards.size() > 1) {
            shards.forEach(shard -> connectToOthers(shard, memory));
        }
        localNode =
                new LocalNode(
                        shared,
                        new Router(settings, shared),
                        shards.stream().map(Shard::toLocalNode).toList(),
                        shards.stream().map(Shard::fromLocalNode).toList());
    }

    public LocalNode localNode() {
        return localNode;
    }

    public List<Shard> shards() {
        return List.copyOf(shards);
    }

    public List<SwitchPort> ports() {
        return List.of(shared.ports);
    }

    public RouteTable routes() {
        return shared.routes;
    }

    /** Puts a new version in force for every frame received from now on. Any thread may call it. */
    public void publish(RouteTable routes) {
        shared.routes = routes.indexedAfter(shared.routes);
    }

    SwitchSettings settings() {
        return settings;
    }

    /** A backlog may get one batch of input, and all that waited for a port that has failed. */
    private void connectToOthers(Shard shard, SegmentAllocator memory) {
        long bytes =
                PagePool.bytesFor(Shard.MAX_INPUT_BYTES, shards.size())
                        + poolBytes(settings, shards.indexOf(shard));
        var backlogPages = new PagePool(bytes, memory);
        for (int index = 0; index < shards.size(); index++) {
            int other = index;
            if (!shards.get(other).equals(shard)) {
                shard.connectTo(
                        shards.get(other), () -> shared.wake.accept(other), backlogPages, memory);
            }
        }
    }

    /** Every link's credit may be spent on this shard's ports, on top of their own limits. */
    private static long poolBytes(SwitchSettings settings, int shard) {
        long frameBytes = settings.ports().stream().mapToLong(PortSettings::grantedBytes).sum();
        int[] ownPorts = settings.portsOf(shard);
        for (int port : ownPorts) {
            frameBytes +=
                    (long) LinkSettings.MAX_LANES
                            * settings.ports().get(port).queues().limitBytes();
        }
        long queues =
                (long) ownPorts.length * LinkSettings.MAX_LANES * (settings.ports().size() + 1);
        return Math.min(MAX_POOL_BYTES, PagePool.bytesFor(frameBytes, queues));
    }
}
