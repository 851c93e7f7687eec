package io.ubswitch.forwarding;

import com.lmax.disruptor.EventPoller;
import io.ubswitch.forwarding.queue.FrameQueue;
import io.ubswitch.forwarding.queue.InputQueue;
import io.ubswitch.forwarding.queue.PagePool;
import io.ubswitch.forwarding.route.Lookahead;
import io.ubswitch.link.LinkSettings;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The part of a switch that one thread drives: some of the ports, and a pipeline for what they
 * receive. A duty cycle calls {@link #advanceTo}, then passes a port's link up to {@link
 * #MAX_INPUT_BYTES} of datagrams and calls {@link #forwardFrom} for each port that has input, and
 * ends with {@link #doWork}.
 */
public final class Shard {
    /** The most that a port's link may be given between two calls of {@link #forwardFrom}. */
    public static final int MAX_INPUT_BYTES = 4 << 20;

    private static final int RING_SLOTS = 512;
    private static final int LOCAL_SLOTS = 64;
    private static final int COPY_AREA_BYTES = 128 * 1024;

    private final SharedState shared;
    private final int[] ownPorts;
    private final PagePool pages;
    private final InputQueue.Pool inputQueues;
    private final Agenda agenda;
    private final CreditReturns credits;
    private final FrameRing ring = new FrameRing(RING_SLOTS);
    private final EventPoller<FrameSlot> routePoller = ring.addStage();
    private final EventPoller<FrameSlot> egressPoller = ring.addStage();
    private final Lookahead lookahead = new Lookahead(RING_SLOTS);
    private final RouteStage routeStage;
    private final EgressStage.Target[] targetByPort;
    private final EgressStage egressStage;
    private final List<Crossing> outbound = new ArrayList<>();
    private final List<Mailslot> inbound = new ArrayList<>();
    private final Mailslot toLocalNode;
    private final Mailslot fromLocalNode;
    private final BitSet failedPorts;
    private final EventPoller.Handler<FrameSlot> ownFrameStage = this::sendOwnFrame;
    private final PortQueues.Taker rerouter = this::reroute;
    private final MemorySegment copyArea;
    private int copiedBytes;
    private int evacuatedPort;
    private boolean hasCrossingBacklog;

    Shard(
            int index,
            SwitchSettings settings,
            SharedState shared,
            PagePool pages,
            SegmentAllocator memory) {
        this.shared = shared;
        this.pages = pages;
        ownPorts = settings.portsOf(index);
        agenda = new Agenda(shared.ports, ownPorts);
        credits = new CreditReturns(shared, index, agenda);
        inputQueues = new InputQueue.Pool(pages, LinkSettings.MAX_LANES * shared.ports.length);
        toLocalNode =
                new Mailslot(LOCAL_SLOTS, () -> shared.wake.accept(Switch.LOCAL_NODE), memory);
        fromLocalNode = new Mailslot(LOCAL_SLOTS, () -> shared.wake.accept(index), memory);
        failedPorts = new BitSet(shared.ports.length);
        routeStage =
                new RouteStage(new Router(settings, shared), shared.ports, toLocalNode, credits);
        targetByPort = new EgressStage.Target[shared.ports.length];
        Arrays.fill(targetByPort, (EgressStage.Target) this::sendOnOwnPort);
        egressStage = new EgressStage(targetByPort, agenda);
        copyArea = memory.allocate(COPY_AREA_BYTES);
    }

    public List<SwitchPort> ports() {
        return Arrays.stream(ownPorts).mapToObj(port -> shared.ports[port]).toList();
    }

    public void advanceTo(long nowNs) {
        agenda.advanceTo(nowNs);
    }

    /** False while another shard lags; input should then stay in its socket. */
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

    /** Runs timers and takes in what other shards sent. Returns the number of their frames. */
    public int doWork() {
        int frames = fromLocalNode.deliverTo(ownFrameStage);
        for (int i = 0; i < inbound.size(); i++) {
            frames += inbound.get(i).deliverTo(egressStage);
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

    long nowNs() {
        return agenda.nowNs();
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

    CreditReturns credits() {
        return credits;
    }

    /** Sends frames for the other shard's ports through a new crossing. */
    void connectTo(
            Shard other, Runnable wakeOther, PagePool backlogPages, SegmentAllocator memory) {
        var mailslot = new Mailslot(RING_SLOTS, wakeOther, memory);
        var crossing = new Crossing(mailslot, new FrameQueue(backlogPages));
        outbound.add(crossing);
        other.inbound.add(mailslot);
        for (int port : other.ownPorts) {
            targetByPort[port] = crossing;
        }
    }

    void admit(MemorySegment buffer, long offset, int length, int origin) {
        if (ring.isFull()) {
            drainRing();
        }
        lookahead.add(buffer, offset, length);
        ring.publish(buffer, offset, length, origin, FrameSlot.NOWHERE);
    }

    /** Admits a frame whose memory will be overwritten before the batch ends. */
    void admitCopy(MemorySegment buffer, long offset, int length, int origin, int failedPort) {
        if (ring.isFull() || copiedBytes + length > COPY_AREA_BYTES) {
            drainRing();
        }
        MemorySegment.copy(buffer, offset, copyArea, copiedBytes, length);
        lookahead.add(buffer, offset, length);
        ring.publish(copyArea, copiedBytes, length, origin, failedPort);
        copiedBytes += length;
    }

    private void drainRing() {
        lookahead.run(shared.routes);
        routeStage.beginBatch();
        FrameRing.poll(routePoller, routeStage);
        FrameRing.poll(egressPoller, egressStage);
        copiedBytes = 0;
    }

    private void sendOnOwnPort(FrameSlot slot) {
        shared.ports[slot.egressPort].offer(
                slot.buffer, slot.offset, slot.length, slot.origin, agenda.nowNs());
        agenda.activate(slot.egressPort);
    }

    private void evacuateFailedPorts() {
        while (!failedPorts.isEmpty()) {
            evacuatedPort = failedPorts.nextSetBit(0);
            failedPorts.clear(evacuatedPort);
            shared.ports[evacuatedPort].queues().evacuate(rerouter);
            drainRing();
        }
    }

    private void reroute(MemorySegment buffer, long offset, int length, int origin) {
        admitCopy(buffer, offset, length, origin, evacuatedPort);
    }

    private boolean sendOwnFrame(FrameSlot slot, long sequence, boolean endOfBatch) {
        shared.ports[slot.egressPort].counters().increment(PortCounter.ORIGINATED_FRAMES);
        return egressStage.onEvent(slot, sequence, endOfBatch);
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
