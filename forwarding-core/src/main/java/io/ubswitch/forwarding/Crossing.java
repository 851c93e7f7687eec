package io.ubswitch.forwarding;

import com.lmax.disruptor.EventPoller;
import io.ubswitch.forwarding.queue.FrameQueue;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * The ring from one shard to another. Frames are copied in, so neither thread's buffers wait on the
 * other. What does not fit stays in order in a backlog, and the sending shard receives no more
 * until that has drained; the receiving shard always drains its rings, so the two cannot deadlock.
 */
final class Crossing implements EgressStage.Target {
    private static final int SLOTS = 512;

    /** An odd number of cache lines, so that the frames' headers spread over the cache's sets. */
    private static final int SLOT_BYTES = (Lph.MAX_FRAME_LENGTH / 64 + 1 | 1) * 64;

    private final FrameRing ring = new FrameRing(SLOTS);
    private final EventPoller<FrameSlot> poller = ring.addStage();
    private final MemorySegment frames;
    private final FrameQueue backlog;
    private final Runnable wakeReceiver;
    private int nextSlot;
    private boolean hasNews;

    Crossing(FrameQueue backlog, Runnable wakeReceiver, SegmentAllocator memory) {
        this.backlog = backlog;
        this.wakeReceiver = wakeReceiver;
        frames = memory.allocate((long) SLOTS * SLOT_BYTES);
    }

    /** What the receiving shard polls. */
    EventPoller<FrameSlot> poller() {
        return poller;
    }

    @Override
    public void accept(FrameSlot slot) {
        if (backlog.isEmpty() && !ring.isFull()) {
            publish(slot.buffer, slot.offset, slot.length, slot.origin, slot.egressPort);
        } else if (!backlog.add(
                slot.buffer,
                slot.offset,
                slot.length,
                (long) slot.egressPort << Integer.SIZE | slot.origin)) {
            throw new IllegalStateException(
                    "a crossing's backlog outgrew what can be received at once");
        }
    }

    /** Ends the sender's batch, and returns true if no backlog is left. */
    boolean flush() {
        for (; !backlog.isEmpty() && !ring.isFull(); backlog.remove()) {
            long tag = backlog.headTag();
            publish(
                    backlog.memory(),
                    backlog.headOffset(),
                    backlog.headLength(),
                    (int) tag,
                    (int) (tag >> Integer.SIZE));
        }
        if (hasNews) {
            hasNews = false;
            wakeReceiver.run();
        }
        return backlog.isEmpty();
    }

    private void publish(
            MemorySegment buffer, long offset, int length, int origin, int egressPort) {
        long copyOffset = (long) (nextSlot++ & (SLOTS - 1)) * SLOT_BYTES;
        MemorySegment.copy(buffer, offset, frames, copyOffset, length);
        ring.publish(frames, copyOffset, length, origin, egressPort);
        hasNews = true;
    }
}
