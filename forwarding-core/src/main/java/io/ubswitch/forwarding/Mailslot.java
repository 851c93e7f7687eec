package io.ubswitch.forwarding;

import com.lmax.disruptor.EventPoller;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * A ring from one thread to another. Frames are copied in, so neither thread's buffers wait on the
 * other.
 */
final class Mailslot {
    /** An odd number of cache lines, so that the frames' headers spread over the cache's sets. */
    private static final int SLOT_BYTES = (Lph.MAX_FRAME_LENGTH / 64 + 1 | 1) * 64;

    private final int slots;
    private final FrameRing ring;
    private final EventPoller<FrameSlot> poller;
    private final MemorySegment frames;
    private final Runnable wakeReceiver;
    private int nextSlot;
    private boolean hasNews;

    /** The number of slots is a power of two. */
    Mailslot(int slots, Runnable wakeReceiver, SegmentAllocator memory) {
        this.slots = slots;
        this.wakeReceiver = wakeReceiver;
        ring = new FrameRing(slots);
        poller = ring.addStage();
        frames = memory.allocate((long) slots * SLOT_BYTES);
    }

    /** Returns false if the ring is full. */
    boolean offer(MemorySegment buffer, long offset, int length, int origin, int egressPort) {
        if (ring.isFull()) {
            return false;
        }
        long copyOffset = (long) (nextSlot++ & (slots - 1)) * SLOT_BYTES;
        MemorySegment.copy(buffer, offset, frames, copyOffset, length);
        ring.publish(frames, copyOffset, length, origin, egressPort);
        hasNews = true;
        return true;
    }

    /** For the sender, or at a standstill. */
    boolean isEmpty() {
        return ring.isEmpty();
    }

    /** Ends the sender's batch. */
    void flush() {
        if (hasNews) {
            hasNews = false;
            wakeReceiver.run();
        }
    }

    /** For the receiving thread: handles all that is waiting, and returns the number of frames. */
    int deliverTo(EventPoller.Handler<FrameSlot> stage) {
        return FrameRing.poll(poller, stage);
    }
}
