package io.ubswitch.forwarding;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.meter.LaneMeter;
import io.ubswitch.forwarding.meter.TransitMeter;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.Pacer;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.Counters;
import io.ubswitch.link.Link;
import io.ubswitch.link.Misfit;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A port's way out. A frame that can leave at once is sent from where it arrived; any other waits
 * in its lane's queue and keeps its ingress credit meanwhile, which is what slows its sender.
 */
final class PortOutput {
    private final PortQueues queues;
    private final LaneMeter lanes;
    private final TransitMeter transit;
    private final CreditReturns credits;
    private final Counters<PortCounter> counters;
    private final PortTap tap;
    private Link link;
    private PortPolicy policy = PortPolicy.OPEN;
    private boolean carriesDetourCount;
    private long bitsPerSecond = QueueSettings.UNPACED;
    private Pacer pacer = new Pacer(bitsPerSecond);

    /** The lanes that had no credit when last tried. */
    private int starvedLanes;

    // Counted as sent only after the flush, which may still report them lost.
    private int unflushedFrames;
    private long unflushedBytes;

    PortOutput(
            Link link,
            PortQueues queues,
            TransitMeter transit,
            CreditReturns credits,
            Counters<PortCounter> counters,
            PortTap tap) {
        this.link = link;
        this.queues = queues;
        this.lanes = queues.meter();
        this.transit = transit;
        this.credits = credits;
        this.counters = counters;
        this.tap = tap;
    }

    void attach(Link next) {
        link = next;
    }

    void configure(PortSettings settings) {
        policy = settings.policy();
        carriesDetourCount = settings.hasCredits();
        if (settings.queues().bitsPerSecond() != bitsPerSecond) {
            bitsPerSecond = settings.queues().bitsPerSecond();
            pacer = new Pacer(bitsPerSecond);
        }
    }

    void offer(MemorySegment frame, long offset, int length, int origin, long nowNs) {
        DropReason refusal = refusal(frame, offset, length);
        if (refusal != null) {
            tap.dropped(refusal, frame, offset, length, origin);
            credits.giveBack(origin);
            return;
        }
        int lane = egressLane(frame, offset);
        if (queues.waitingLanes() == 0
                && pacer.allows(nowNs, false)
                && link.canSend(lane, length)) {
            send(lane, frame, offset, length, origin);
            return;
        }
        boolean isLastHop = !link.leadsToSwitch();
        boolean isVictim = !isLastHop && (starvedLanes >> lane & 1) != 0;
        queues.add(lane, frame, offset, length, origin, nowNs, isLastHop, isVictim);
    }

    /**
     * Returns why the port would refuse a frame, or else changes it as sending would. It touches
     * nothing else, so the local node may call it.
     */
    @Nullable DropReason rehearse(MemorySegment frame) {
        DropReason refusal = refusal(frame, 0, (int) frame.byteSize());
        if (refusal == null) {
            readyToLeave(egressLane(frame, 0), frame, 0);
        }
        return refusal;
    }

    /** Sends all that may go now, and returns when the port next needs attention. */
    long service(long nowNs) {
        long deadlineNs = queues.waitingLanes() == 0 ? Link.NO_DEADLINE : serveQueues(nowNs);
        link.flush(nowNs);
        lanes.settle(link, starvedLanes & queues.waitingLanes(), nowNs);
        if (unflushedFrames > 0) {
            transit.onSent(unflushedFrames);
            counters.add(PortCounter.TX_FRAMES, unflushedFrames);
            counters.add(PortCounter.TX_BYTES, unflushedBytes);
            unflushedFrames = 0;
            unflushedBytes = 0;
        }
        return Math.min(deadlineNs, link.nextDeadlineNs());
    }

    void onFramesLost(int frames, long bytes) {
        unflushedFrames -= frames;
        unflushedBytes -= bytes;
        tap.lost(frames, bytes);
    }

    private @Nullable DropReason refusal(MemorySegment frame, long offset, int length) {
        if (!link.isUp()) {
            return DropReason.LINK_DOWN;
        }
        if (!policy.partitions().mayLeave(frame, offset)) {
            return DropReason.NPI_DENIED;
        }
        Misfit misfit = link.misfit(frame, offset, length);
        return misfit == null ? null : DropReason.of(misfit);
    }

    private int egressLane(MemorySegment frame, long offset) {
        int lane = policy.lanes().egressLane(Lph.vl(frame, offset));
        return lane < link.laneCount() ? lane : 0;
    }

    private void readyToLeave(int lane, MemorySegment frame, long offset) {
        Lph.setHopFields(frame, offset, lane, carriesDetourCount);
        policy.partitions().onLeaving(frame, offset);
    }

    private long serveQueues(long nowNs) {
        int candidates = queues.waitingLanes();
        while (candidates != 0 && pacer.allows(nowNs, true) && link.hasRoom()) {
            int lane = queues.nextLane(candidates);
            var input = queues.nextIn(lane);
            var frames = input.frames();
            int length = frames.headLength();
            if (link.canSend(lane, length)) {
                send(lane, frames.memory(), frames.headOffset(), length, QueueTag.origin(input));
                transit.onDequeued(QueueTag.stamp(input), nowNs);
                queues.onServed(lane, nowNs);
                starvedLanes &= ~(1 << lane);
                candidates &= queues.waitingLanes();
            } else {
                starvedLanes |= 1 << lane;
                candidates &= ~(1 << lane);
            }
        }
        long expiryNs = queues.expire(nowNs);
        starvedLanes &= queues.waitingLanes();
        return queues.waitingLanes() != 0 && pacer.isHolding()
                ? Math.min(expiryNs, pacer.releaseNs())
                : expiryNs;
    }

    /** A frame is changed for this port only now, so that until now it can still take another. */
    private void send(int lane, MemorySegment frame, long offset, int length, int origin) {
        readyToLeave(lane, frame, offset);
        tap.sent(frame, offset, length, origin);
        link.send(frame, offset, length);
        pacer.onSent(length);
        lanes.onSent(lane, length);
        unflushedFrames++;
        unflushedBytes += length;
        credits.giveBack(origin);
    }
}
