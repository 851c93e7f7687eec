package io.ubswitch.forwarding;

import com.lmax.disruptor.EventPoller;
import com.lmax.disruptor.Sequencer;
import io.ubswitch.forwarding.meter.TransitMeter;
import io.ubswitch.forwarding.observe.Tap;
import io.ubswitch.forwarding.queue.FrameQueue;
import io.ubswitch.forwarding.queue.InputQueue;
import io.ubswitch.forwarding.queue.PagePool;
import io.ubswitch.forwarding.route.Lookahead;
import io.ubswitch.forwarding.route.PortView;
import io.ubswitch.link.LinkSettings;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a switch that one thread drives: some of the ports, and a pipeline for what they
 * receive. A duty cycle calls {@link #advanceTo}, then passes a port's link up to {@link
 * #MAX_INPUT_BYTES} of datagrams and calls {@link #forwardFrom} for each port that has input, and
 * ends with {@link #doWork}. Another thread may do its lookups; see {@link LookupStage}.
 */
public final class Shard {
    /** The most that a port's link may be given between two calls of {@link #forwardFrom}. */
    public static final int MAX_INPUT_BYTES = 4 << 20;

    private static final int RING_SLOTS = 512;
    private static final int LOCAL_SLOTS = 64;
    private static final int COPY_AREA_BYTES = 128 * 1024;

    /** The way to a lookup thread, and back. */
    private record Lookups(Crossing out, Mailslot back) {}

    private final int index;
    private final SharedState shared;
    private final TransitMeter transit = new TransitMeter();
    private final SegmentAllocator memory;
    private final PagePool pages = new PagePool();
    private final PagePool backlogPages = new PagePool();
    private final InputQueue.Pool inputQueues = new InputQueue.Pool(pages);
    private final Agenda agenda = new Agenda();
    private final CreditReturns credits;
    private final Tap tap;
    private final FrameRing ring = new FrameRing(RING_SLOTS);
    private final EventPoller<FrameSlot> routePoller = ring.addStage();
    private final EventPoller<FrameSlot> egressPoller = ring.addStage();
    private final Lookahead lookahead = new Lookahead(RING_SLOTS);
    private final List<EgressStage.Target> targetByShard = new ArrayList<>();
    private final List<Crossing> outbound = new ArrayList<>();
    private final List<Mailslot> inbound = new ArrayList<>();
    private final Mailslot toLocalNode;
    private final Mailslot fromLocalNode;
    private final BitSet failedPorts = new BitSet();
    private final EventPoller.Handler<FrameSlot> ownFrameStage = this::sendOwnFrame;
    private final EventPoller.Handler<FrameSlot> crossedFrameStage = this::sendCrossedFrame;
    private final EventPoller.Handler<FrameSlot> routedFrameStage = this::sendRoutedFrame;
    private final PortQueues.Taker rerouter = this::reroute;
    private final MemorySegment copyArea;
    private @Nullable Lookups lookups;
    private SwitchPort[] ports = {};
    private RouteStage routeStage;
    private EgressStage egressStage;
    private int framesInRing;
    private long lastSequence = Sequencer.INITIAL_CURSOR_VALUE;
    private int copiedBytes;
    private int evacuatedPort;
    private boolean hasCrossingBacklog;

    /** A shard with no ports, until its first {@link #refit}. */
    Shard(int index, SharedState shared, SegmentAllocator memory) {
        this.index = index;
        this.shared = shared;
        this.memory = memory;
        tap = shared.observatory.tap(index);
        credits = new CreditReturns(index, agenda, shared.wake);
        toLocalNode =
                new Mailslot(LOCAL_SLOTS, () -> shared.wake.accept(Switch.LOCAL_NODE), memory);
        fromLocalNode = new Mailslot(LOCAL_SLOTS, () -> shared.wake.accept(index), memory);
        copyArea = memory.allocate(COPY_AREA_BYTES);
        buildStages();
    }

    /** Those that this shard owns now, vacant ones too. */
    public List<SwitchPort> ports() {
        return Arrays.stream(ports).filter(this::owns).toList();
    }

    public boolean owns(SwitchPort port) {
        return shared.settings.shardOf(port.index()) == index;
    }

    /**
     * The time that frames spend in the switch, if its driver tells it how long each cycle took.
     */
    public TransitMeter transit() {
        return transit;
    }

    public void advanceTo(long nowNs) {
        agenda.advanceTo(nowNs);
        tap.refresh();
    }

    /** False while another thread lags; input should then stay in its socket. */
    public boolean canReceive() {
        return !hasCrossingBacklog;
    }

    /** Forwards what the port's link was just given, after which those bytes may be reused. */
    public void forwardFrom(SwitchPort port) {
        agenda.activate(port.index());
        evacuateFailedPorts(); // The link may be up again already, with a peer that is new.
        drainRing();
        endBatch();
    }

    /** Runs timers and takes in what other threads sent. Returns the number of their frames. */
    public int doWork() {
        int frames = fromLocalNode.deliverTo(ownFrameStage);
        for (int i = 0; i < inbound.size(); i++) {
            frames += inbound.get(i).deliverTo(crossedFrameStage);
        }
        if (lookups != null) {
            frames += lookups.back().deliverTo(routedFrameStage);
        }
        if (copiedBytes > 0) {
            drainRing();
        }
        credits.collectFromOtherShards();
        agenda.activateDuePorts();
        endBatch();
        return frames;
    }

    /** When {@link #doWork} is needed next, unless input or another shard's wake-up comes first. */
    public long nextDeadlineNs() {
        return hasCrossingBacklog ? agenda.nowNs() : agenda.earliestDeadlineNs();
    }

    void onPortChanged() {
        shared.onPortChanged();
    }

    long nowNs() {
        return agenda.nowNs();
    }

    Tap tap() {
        return tap;
    }

    /** Empty for the switch itself. */
    String portName(int port) {
        return port < ports.length ? ports[port].name() : "";
    }

    PagePool pages() {
        return pages;
    }

    InputQueue.Pool inputQueues() {
        return inputQueues;
    }

    Mailslot toLocalNode() {
        return toLocalNode;
    }

    Mailslot fromLocalNode() {
        return fromLocalNode;
    }

    /** What waits for the port is routed again at the end of the batch. */
    void onPortFailed(int port) {
        failedPorts.set(port);
    }

    /** Has a port served in the next cycle. */
    void schedule(int port) {
        agenda.schedule(port);
    }

    CreditReturns credits() {
        return credits;
    }

    /** Makes a crossing to each of the other shards. */
    void connectTo(List<Shard> all) {
        for (Shard other : all) {
            if (other.equals(this)) {
                targetByShard.add(this::sendOnOwnPort);
                continue;
            }
            int receiver = other.index; // The other shard's fields change with every frame.
            var mailslot = new Mailslot(RING_SLOTS, () -> shared.wake.accept(receiver), memory);
            var crossing = new Crossing(mailslot, new FrameQueue(backlogPages));
            outbound.add(crossing);
            other.inbound.add(mailslot);
            targetByShard.add(crossing);
        }
    }

    /** Before the first {@link #reserveFor}, hands lookups to the thread of this number. */
    LookupStage detachLookups(int thread) {
        int own = index;
        SharedState common = shared;
        var stage = new LookupStage(shared, () -> common.wake.accept(own));
        var mailslot = new Mailslot(stage.ring(), () -> shared.wake.accept(thread), memory);
        var crossing = new Crossing(mailslot, new FrameQueue(backlogPages));
        outbound.add(crossing);
        lookups = new Lookups(crossing, mailslot);
        return stage;
    }

    /** Allocates what these settings need, and returns the step that puts it to use. */
    Runnable reserveFor(SwitchSettings next) {
        Runnable growQueues = pages.reserve(QueueStorage.forQueues(next, index), memory);
        Runnable growBacklogs =
                backlogPages.reserve(
                        QueueStorage.forCrossings(next, index, lookups != null), memory);
        return () -> {
            growQueues.run();
            growBacklogs.run();
        };
    }

    /** Takes up the switch's new ports and settings, once it has settled. */
    void refit() {
        ports = shared.ports;
        agenda.refit(ports, shared.settings.portsOf(index));
        credits.refit(shared);
        inputQueues.stockUpTo(LinkSettings.MAX_LANES * ports.length);
        failedPorts.set(ports.length); // Sizes it now, so that forwarding need not.
        failedPorts.clear();
        buildStages();
    }

    /** At a standstill, whether other threads have frames that this shard has yet to take. */
    boolean hasInbound() {
        return !inbound.stream().allMatch(Mailslot::isEmpty)
                || (lookups != null && !lookups.back().isEmpty());
    }

    void admit(MemorySegment buffer, long offset, int length, int origin) {
        if (lookups != null) {
            lookups.out().add(buffer, offset, length, origin, 0);
            return;
        }
        if (framesInRing == RING_SLOTS) {
            drainRing();
        }
        lookahead.add(buffer, offset, length);
        enterRing(buffer, offset, length, origin, FrameSlot.NOWHERE);
    }

    /** Admits a frame whose memory will be overwritten before the batch ends. */
    void admitCopy(MemorySegment buffer, long offset, int length, int origin, int failedPort) {
        if (lookups != null && failedPort == FrameSlot.NOWHERE) {
            admit(buffer, offset, length, origin);
            return;
        }
        if (framesInRing == RING_SLOTS || copiedBytes + length > COPY_AREA_BYTES) {
            drainRing();
        }
        MemorySegment.copy(buffer, offset, copyArea, copiedBytes, length);
        lookahead.add(buffer, offset, length);
        enterRing(copyArea, copiedBytes, length, origin, failedPort);
        copiedBytes += length;
    }

    private void enterRing(MemorySegment buffer, long offset, int length, int origin, int port) {
        lastSequence = ring.fill(buffer, offset, length, origin, port);
        framesInRing++;
    }

    private void drainRing() {
        ring.publishUpTo(lastSequence);
        framesInRing = 0;
        lookahead.run(shared.routes);
        routeStage.beginBatch();
        FrameRing.poll(routePoller, routeStage);
        FrameRing.poll(egressPoller, egressStage);
        copiedBytes = 0;
    }

    private void sendOnOwnPort(FrameSlot slot) {
        ports[slot.egressPort].offer(
                slot.buffer, slot.offset, slot.length, slot.origin, agenda.nowNs());
        agenda.activate(slot.egressPort);
    }

    private void evacuateFailedPorts() {
        while (!failedPorts.isEmpty()) {
            evacuatedPort = failedPorts.nextSetBit(0);
            failedPorts.clear(evacuatedPort);
            ports[evacuatedPort].queues().evacuate(rerouter);
            drainRing();
        }
    }

    private void reroute(MemorySegment buffer, long offset, int length, int origin) {
        admitCopy(buffer, offset, length, origin, evacuatedPort);
    }

    private boolean sendOwnFrame(FrameSlot slot, long sequence, boolean endOfBatch) {
        ports[slot.egressPort].counters().increment(PortCounter.ORIGINATED_FRAMES);
        return egressStage.onEvent(slot, sequence, endOfBatch);
    }

    /** The other shard may have chosen the port just before the peer was told that it is clear. */
    private boolean sendCrossedFrame(FrameSlot slot, long sequence, boolean endOfBatch) {
        boolean isStale = shared.states.health(slot.egressPort) == PortView.DRAINED;
        return sendOrReroute(slot, isStale, sequence, endOfBatch);
    }

    /**
     * The port may have failed since the lookup; the frame then follows those that it had queued.
     */
    private boolean sendRoutedFrame(FrameSlot slot, long sequence, boolean endOfBatch) {
        evacuateFailedPorts();
        routeStage.conclude(slot);
        boolean isStale =
                slot.egressPort != FrameSlot.NOWHERE
                        && shared.shardByPort[slot.egressPort] == index
                        && shared.states.health(slot.egressPort) != PortView.UP;
        return sendOrReroute(slot, isStale, sequence, endOfBatch);
    }

    private boolean sendOrReroute(
            FrameSlot slot, boolean isStale, long sequence, boolean endOfBatch) {
        if (isStale) {
            admitCopy(slot.buffer, slot.offset, slot.length, slot.origin, slot.egressPort);
            slot.egressPort = FrameSlot.NOWHERE;
        } else if (copiedBytes > 0) {
            drainRing(); // Or this frame could overtake those.
        }
        return egressStage.onEvent(slot, sequence, endOfBatch);
    }

    private void buildStages() {
        routeStage =
                new RouteStage(new Router(shared.settings, shared), ports, toLocalNode, credits);
        var targetByPort = new EgressStage.Target[ports.length];
        Arrays.setAll(targetByPort, port -> targetByShard.get(shared.shardByPort[port]));
        egressStage = new EgressStage(targetByPort, agenda);
    }

    private void endBatch() {
        agenda.serviceActivePorts();
        evacuateFailedPorts();
        toLocalNode.flush();
        credits.postToOtherShards();
        hasCrossingBacklog = false;
        for (int i = 0; i < outbound.size(); i++) {
            hasCrossingBacklog |= !outbound.get(i).flush();
        }
    }
}
