package io.ubswitch.forwarding;

import io.ubswitch.forwarding.queue.CongestionMarker;
import io.ubswitch.forwarding.queue.FrameQueue;
import io.ubswitch.forwarding.queue.LaneScheduler;
import io.ubswitch.forwarding.queue.Pacer;
import io.ubswitch.forwarding.queue.PagePool;
import io.ubswitch.link.Counters;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A port's way out. A frame that can leave at once is sent from where it arrived; any other waits
 * in its lane's queue and keeps its ingress credit meanwhile, which is what slows its sender.
 */
final class PortOutput {
    private final Link link;
    private final NpiFilter npi;
    private final int limitBytes;
    private final long timeoutNs;
    private final CreditReturns credits;
    private final Counters<PortCounter> counters;
    private final Counters<DropReason> drops;
    private final FrameQueue[] lanes = new FrameQueue[LinkSettings.MAX_LANES];
    private final long[] lastServedNs = new long[LinkSettings.MAX_LANES];
    private final LaneScheduler scheduler;
    private final Pacer pacer;
    private final CongestionMarker marker;

    private int backloggedLanes;

    // Counted as sent only after the flush, which may still report them lost.
    private int unflushedFrames;
    private long unflushedBytes;

    PortOutput(
            Link link,
            PortSettings settings,
            long timeoutNs,
            PagePool pages,
            CreditReturns credits,
            Counters<PortCounter> counters,
            Counters<DropReason> drops) {
        this.link = link;
        this.timeoutNs = timeoutNs;
        this.credits = credits;
        this.counters = counters;
        this.drops = drops;
        npi = settings.npi();
        limitBytes = settings.queues().limitBytes();
        Arrays.setAll(lanes, _ -> new FrameQueue(pages));
        scheduler = new LaneScheduler(lanes, settings.queues());
        pacer = new Pacer(settings.queues().bitsPerSecond());
        marker = new CongestionMarker(settings.queues(), settings.name().hashCode());
    }

    void offer(MemorySegment frame, long offset, int length, int origin, long nowNs) {
        if (!link.isUp()) {
            drop(origin, DropReason.LINK_DOWN);
            return;
        }
        if (!npi.passes(frame, offset)) {
            drop(origin, DropReason.NPI_DENIED);
            return;
        }
        Lph.clearHopFields(frame, offset);
        int lane = Origin.lane(origin);
        if (lane >= link.laneCount()) {
            lane = 0;
            Lph.setVl(frame, offset, lane);
        }
        if (backloggedLanes == 0 && pacer.allows(nowNs, false) && link.canSend(lane, length)) {
            send(frame, offset, length, origin);
        } else {
            enqueue(lane, frame, offset, length, origin, nowNs);
        }
    }

    /** Sends all that may go now, and returns when the port next needs attention. */
    long service(long nowNs) {
        long deadlineNs = backloggedLanes == 0 ? Link.NO_DEADLINE : serveQueues(nowNs);
        link.flush(nowNs);
        if (unflushedFrames > 0) {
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
        drops.add(DropReason.SEND_FAILED, frames);
    }

    void onLinkDown() {
        while (backloggedLanes != 0) {
            discard(Integer.numberOfTrailingZeros(backloggedLanes), DropReason.LINK_DOWN);
        }
    }

    private void enqueue(
            int lane, MemorySegment frame, long offset, int length, int origin, long nowNs) {
        FrameQueue queue = lanes[lane];
        // A frame that came with credit was promised its storage.
        if (Origin.credit(origin) == 0 && queue.bytes() + length > limitBytes) {
            drop(origin, DropReason.QUEUE_FULL);
            return;
        }
        if (queue.isEmpty()) {
            lastServedNs[lane] = nowNs;
        }
        boolean isMarked = marker.mark(frame, offset, queue.bytes());
        if (!queue.add(frame, offset, length, origin)) {
            drop(origin, DropReason.QUEUE_FULL);
            return;
        }
        backloggedLanes |= 1 << lane;
        counters.add(PortCounter.QUEUED_BYTES, length);
        counters.add(PortCounter.MARKED_FRAMES, isMarked ? 1 : 0);
    }

    private long serveQueues(long nowNs) {
        int candidates = backloggedLanes;
        while (candidates != 0 && pacer.allows(nowNs, true) && link.hasRoom()) {
            int lane = scheduler.next(candidates);
            FrameQueue queue = lanes[lane];
            int length = queue.headLength();
            if (link.canSend(lane, length)) {
                send(queue.memory(), queue.headOffset(), length, (int) queue.headTag());
                removeHead(lane);
                scheduler.onServed(lane, length);
                lastServedNs[lane] = nowNs;
                candidates &= backloggedLanes;
            } else {
                candidates &= ~(1 << lane);
            }
        }
        long expiryNs = expireLanes(nowNs);
        return backloggedLanes != 0 && pacer.isHolding()
                ? Math.min(expiryNs, pacer.releaseNs())
                : expiryNs;
    }

    /** Empties the lanes unserved for too long (§5.3.6), and returns when the next would be. */
    private long expireLanes(long nowNs) {
        long nextNs = Link.NO_DEADLINE;
        for (int waiting = backloggedLanes; waiting != 0; waiting &= waiting - 1) {
            int lane = Integer.numberOfTrailingZeros(waiting);
            long expiryNs = lastServedNs[lane] + timeoutNs;
            if (nowNs >= expiryNs) {
                discard(lane, DropReason.QUEUE_TIMEOUT);
            } else {
                nextNs = Math.min(nextNs, expiryNs);
            }
        }
        return nextNs;
    }

    private void send(MemorySegment frame, long offset, int length, int origin) {
        link.send(frame, offset, length);
        pacer.onSent(length);
        unflushedFrames++;
        unflushedBytes += length;
        credits.giveBack(origin);
    }

    private void discard(int lane, DropReason reason) {
        while (!lanes[lane].isEmpty()) {
            drop((int) lanes[lane].headTag(), reason);
            removeHead(lane);
        }
    }

    private void removeHead(int lane) {
        FrameQueue queue = lanes[lane];
        counters.add(PortCounter.QUEUED_BYTES, -queue.headLength());
        queue.remove();
        if (queue.isEmpty()) {
            backloggedLanes &= ~(1 << lane);
        }
    }

    private void drop(int origin, DropReason reason) {
        drops.increment(reason);
        credits.giveBack(origin);
    }
}
