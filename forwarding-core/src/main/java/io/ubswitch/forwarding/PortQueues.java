package io.ubswitch.forwarding;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.meter.LaneCounter;
import io.ubswitch.forwarding.meter.LaneMeter;
import io.ubswitch.forwarding.queue.CongestionMarker;
import io.ubswitch.forwarding.queue.FrameQueue;
import io.ubswitch.forwarding.queue.InputQueue;
import io.ubswitch.forwarding.queue.LaneQueue;
import io.ubswitch.forwarding.queue.LaneScheduler;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.Counters;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkSettings;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The frames that wait for one port: their limits, their marks, their order and their timeout. */
final class PortQueues {
    /** Takes a frame out of the queues; the bytes are valid only during the call. */
    interface Taker {
        void take(MemorySegment buffer, long offset, int length, int origin);
    }

    private final LaneQueue[] lanes = new LaneQueue[LinkSettings.MAX_LANES];
    private final long[] lastServedNs = new long[LinkSettings.MAX_LANES];
    private final LaneMeter meter = new LaneMeter();
    private final long markSeed;
    private final CreditReturns credits;
    private final Counters<PortCounter> counters;
    private final PortTap tap;
    private QueueSettings settings;
    private int limitBytes;
    private long timeoutNs = SwitchSettings.NO_TIMEOUT;
    private LaneScheduler scheduler;
    private CongestionMarker marker;
    private LaneQueue spareLane;
    private int waitingLanes;

    PortQueues(
            PortSettings port,
            InputQueue.Pool pool,
            CreditReturns credits,
            Counters<PortCounter> counters,
            PortTap tap) {
        this.credits = credits;
        this.counters = counters;
        this.tap = tap;
        markSeed = port.name().hashCode();
        Arrays.setAll(lanes, _ -> new LaneQueue(pool));
        spareLane = new LaneQueue(pool);
        adopt(port.queues());
    }

    /** What waits is kept, even beyond a lower limit, and has the whole of a new timeout. */
    void configure(QueueSettings next, long nextTimeoutNs, long nowNs) {
        if (!next.equals(settings)) {
            adopt(next);
        }
        if (nextTimeoutNs != timeoutNs) {
            timeoutNs = nextTimeoutNs;
            Arrays.fill(lastServedNs, nowNs);
        }
    }

    LaneMeter meter() {
        return meter;
    }

    /** Bit n is set if lane n has frames. */
    int waitingLanes() {
        return waitingLanes;
    }

    /**
     * Queues a frame, or drops it.
     *
     * @param isVictim whether the lane only waits for a switch further on
     */
    void add(
            int lane,
            MemorySegment frame,
            long offset,
            int length,
            int origin,
            long nowNs,
            boolean isLastHop,
            boolean isVictim) {
        LaneQueue queue = lanes[lane];
        if (queue.isEmpty()) {
            lastServedNs[lane] = nowNs;
        }
        boolean isLossy = Origin.isLossy(origin);
        if (isLossy && !makeRoom(lane, Origin.port(origin), length)) {
            drop(lane, frame, offset, length, origin, DropReason.QUEUE_FULL);
            return;
        }
        boolean isMarked = marker.mark(frame, offset, queue.bytes(), isLastHop, isVictim);
        if (!queue.add(
                Origin.port(origin), isLossy, frame, offset, length, QueueTag.of(origin, nowNs))) {
            drop(lane, frame, offset, length, origin, DropReason.QUEUE_FULL);
            return;
        }
        tap.queued(frame, offset, length, origin, queue.bytes() - length);
        waitingLanes |= 1 << lane;
        counters.add(PortCounter.QUEUED_BYTES, length);
        meter.add(lane, LaneCounter.QUEUED_BYTES, length);
        if (isMarked) {
            counters.increment(PortCounter.MARKED_FRAMES);
            meter.add(lane, LaneCounter.MARKED_FRAMES, 1);
        }
    }

    /** The lane to serve, of a non-empty set of waiting lanes. */
    int nextLane(int candidateLanes) {
        return scheduler.next(candidateLanes);
    }

    /** The queue whose first frame is the lane's next. */
    InputQueue nextIn(int lane) {
        return lanes[lane].next();
    }

    /** Removes the lane's next frame, which was sent. */
    void onServed(int lane, long nowNs) {
        int length = nextIn(lane).frames().headLength();
        lanes[lane].removeNext();
        onRemoved(lane, length);
        scheduler.onServed(lane, length);
        lastServedNs[lane] = nowNs;
    }

    /** Empties the lanes unserved for too long (§5.3.6), and returns when the next would be. */
    long expire(long nowNs) {
        long nextNs = Link.NO_DEADLINE;
        for (int waiting = waitingLanes; waiting != 0; waiting &= waiting - 1) {
            int lane = Integer.numberOfTrailingZeros(waiting);
            long expiryNs = lastServedNs[lane] + timeoutNs;
            if (nowNs < expiryNs) {
                nextNs = Math.min(nextNs, expiryNs);
            }
            while (nowNs >= expiryNs && !lanes[lane].isEmpty()) {
                discardFirstOf(lane, lanes[lane].next(), DropReason.QUEUE_TIMEOUT);
            }
        }
        return nextNs;
    }

    /** Hands over every frame, with its credit. The taker may add frames back meanwhile. */
    void evacuate(Taker taker) {
        for (int waiting = waitingLanes; waiting != 0; waiting &= waiting - 1) {
            int lane = Integer.numberOfTrailingZeros(waiting);
            LaneQueue leaving = lanes[lane];
            lanes[lane] = spareLane;
            onRemoved(lane, leaving.bytes());
            for (; !leaving.isEmpty(); leaving.removeNext()) {
                FrameQueue frames = leaving.next().frames();
                taker.take(
                        frames.memory(),
                        frames.headOffset(),
                        frames.headLength(),
                        QueueTag.origin(leaving.next()));
            }
            spareLane = leaving;
        }
    }

    private void adopt(QueueSettings next) {
        settings = next;
        limitBytes = next.limitBytes();
        scheduler = new LaneScheduler(lanes, next);
        marker = new CongestionMarker(next.marking(), markSeed);
    }

    /** In a full lane, an input below its share displaces the oldest frames of the greediest. */
    private boolean makeRoom(int lane, int input, int length) {
        long roomBytes = Math.max(limitBytes, lanes[lane].lossyBytes());
        while (lanes[lane].lossyBytes() + length > roomBytes) {
            InputQueue victim = lanes[lane].victimFor(input, length);
            if (victim == null) {
                return false;
            }
            discardFirstOf(lane, victim, DropReason.QUEUE_FULL);
        }
        return true;
    }

    private void discardFirstOf(int lane, InputQueue queue, DropReason reason) {
        FrameQueue frames = queue.frames();
        int length = frames.headLength();
        drop(lane, frames.memory(), frames.headOffset(), length, QueueTag.origin(queue), reason);
        lanes[lane].removeFirstOf(queue);
        onRemoved(lane, length);
    }

    private void onRemoved(int lane, long bytes) {
        counters.add(PortCounter.QUEUED_BYTES, -bytes);
        meter.add(lane, LaneCounter.QUEUED_BYTES, -bytes);
        if (lanes[lane].isEmpty()) {
            waitingLanes &= ~(1 << lane);
        }
    }

    private void drop(
            int lane, MemorySegment frame, long offset, int length, int origin, DropReason reason) {
        boolean isFull = reason == DropReason.QUEUE_FULL;
        meter.add(lane, isFull ? LaneCounter.QUEUE_FULL_DROPS : LaneCounter.QUEUE_TIMEOUT_DROPS, 1);
        tap.dropped(reason, frame, offset, length, origin);
        credits.giveBack(origin);
    }
}
