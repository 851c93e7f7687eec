package io.ubswitch.forwarding;

import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/** A switch assembled from ports, shards and routes. Whoever makes it supplies threads and time. */
public final class Switch {
    /** Stands for the thread of the {@link LocalNode} where a shard's number is expected. */
    public static final int LOCAL_NODE = -1;

    private final SharedState shared;
    private final LocalNode localNode;
    private final List<Shard> shards = new ArrayList<>();
    private final List<LookupStage> lookupStages = new ArrayList<>();

    /**
     * Assembles a switch with no routes.
     *
     * @param memory should commit memory only as it is touched: queues are sized for the worst case
     * @param wake called from another thread when the numbered shard, or {@link #LOCAL_NODE}, has
     *     work
     */
    public Switch(SwitchSettings settings, SegmentAllocator memory, IntConsumer wake) {
        this(settings, false, memory, wake);
    }

    /**
     * The same, with a choice of layout.
     *
     * @param hasLookupThreads whether each shard has a {@link LookupStage}, which must then be run;
     *     to {@code wake}, their numbers go on from the last shard's
     */
    public Switch(
            SwitchSettings settings,
            boolean hasLookupThreads,
            SegmentAllocator memory,
            IntConsumer wake) {
        shared = new SharedState(settings, wake);
        for (int shard = 0; shard < settings.shardCount(); shard++) {
            shards.add(new Shard(shard, shared, memory));
        }
        shards.forEach(shard -> shard.connectTo(shards));
        for (int shard = 0; hasLookupThreads && shard < shards.size(); shard++) {
            lookupStages.add(shards.get(shard).detachLookups(shards.size() + shard));
        }
        localNode =
                new LocalNode(
                        shared,
                        shards.stream().map(Shard::toLocalNode).toList(),
                        shards.stream().map(Shard::fromLocalNode).toList());
        prepare(settings).apply();
    }

    public LocalNode localNode() {
        return localNode;
    }

    public Observatory observatory() {
        return shared.observatory;
    }

    /** A new one, for the ports as they are now. It is told which routes are a fabric manager's. */
    public Tracer tracer(Predicate<Prefix> isManaged) {
        return new Tracer(shared, isManaged);
    }

    public List<Shard> shards() {
        return List.copyOf(shards);
    }

    /** One for each shard, or none. */
    public List<LookupStage> lookupStages() {
        return List.copyOf(lookupStages);
    }

    /** By number, {@linkplain SwitchPort#isVacant vacant} ones too. Any thread may ask. */
    public List<SwitchPort> ports() {
        return List.of(shared.ports);
    }

    /** The port that has this number now. Any thread may ask. */
    public SwitchPort port(int number) {
        return shared.ports[number];
    }

    public RouteTable routes() {
        return shared.routes;
    }

    /** Puts a new version in force for every frame received from now on. Any thread may call it. */
    public void publish(RouteTable routes) {
        shared.routes = routes.indexedAfter(shared.routes);
    }

    /**
     * A frame that enters and leaves by these ports moves to the next lane. Any thread may call it.
     */
    public void publishUpPorts(BitSet ports) {
        shared.upPorts = (BitSet) ports.clone();
    }

    /** The switch's address, configured or assigned, or {@link SwitchSettings#NO_CNA}. */
    public int cna() {
        return shared.cna();
    }

    void assignCna(int cna) {
        shared.assignedCna = cna;
    }

    /** Grows whenever a port's link may have changed its state. */
    long portChanges() {
        return shared.portChanges.get();
    }

    /** Those in force. Any thread may ask. */
    public SwitchSettings settings() {
        return shared.settings;
    }

    /**
     * Readies a change, on any one thread, while the switch runs. A port's number is its place in
     * the list, which never shrinks. A number that keeps its name is the same port, with its
     * counters and queues; if it also keeps its sink, it keeps its link.
     */
    public SwitchChange prepare(SwitchSettings next) {
        return new SwitchChange(this, shared, next);
    }

    /** At a standstill, runs the shards until no frame and no credit is between two threads. */
    void settle() {
        boolean isMoving = shared.ports.length > 0;
        while (isMoving) {
            isMoving = false;
            lookupStages.forEach(LookupStage::doWork);
            for (Shard shard : shards) {
                isMoving |= shard.doWork() > 0 || !shard.canReceive();
            }
            isMoving |= Arrays.stream(shared.mailboxes).anyMatch(CreditMailbox::hasPost);
            isMoving |= shards.stream().anyMatch(Shard::hasInbound);
        }
    }

    void refit() {
        shards.forEach(Shard::refit);
        lookupStages.forEach(LookupStage::refit);
        localNode.refit();
    }
}
