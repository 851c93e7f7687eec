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

    /** The receiver polls the ring's cursor, so that is written once for this many frames. */
    private static final int FRAMES_PER_PUBLICATION = 64;

    /** What changes with each frame, apart from the fields that the receiver reads. */
    private static final class Progress {
        long filled = -1;
        long flushed = -1;
    }

    private final FrameRing ring;
    private final EventPoller<FrameSlot> poller;
    private final MemorySegment frames;
    private final Runnable wakeReceiver;
    private final Progress sender = new Progress();

    /** The number of slots is a power of two. */
    Mailslot(int slots, Runnable wakeReceiver, SegmentAllocator memory) {
        this(new FrameRing(slots), wakeReceiver, memory);
    }

    /** Frames pass the stages that the ring has already, and are then delivered. */
    Mailslot(FrameRing ring, Runnable wakeReceiver, SegmentAllocator memory) {
        this.ring = ring;
        this.wakeReceiver = wakeReceiver;
        poller = ring.addStage();
        frames = memory.allocate((long) ring.slots() * SLOT_BYTES);
    }

    /** Returns false if the ring is full. The frame may go unseen until {@link #flush}. */
    boolean offer(MemorySegment buffer, long offset, int length, int origin, int egressPort) {
        if (ring.isFull()) {
            return false;
        }
        long copyOffset = ((sender.filled + 1) & (ring.slots() - 1)) * SLOT_BYTES;
        MemorySegment.copy(buffer, offset, frames, copyOffset, length);
        sender.filled = ring.fill(frames, copyOffset, length, origin, egressPort);
        if ((sender.filled - sender.flushed) % FRAMES_PER_PUBLICATION == 0) {
            ring.publishUpTo(sender.filled);
        }
        return true;
    }

    /** For the sender, or at a standstill. */
    boolean isEmpty() {
        return ring.isEmpty();
    }

    /** Ends the sender's batch. */
    void flush() {
        if (sender.flushed != sender.filled) {
            sender.flushed = sender.filled;
            ring.publishUpTo(sender.filled);
            wakeReceiver.run();
        }
    }

    /** For the receiving thread: handles all that is waiting, and returns the number of frames. */
    int deliverTo(EventPoller.Handler<FrameSlot> stage) {
        return FrameRing.poll(poller, stage);
    }
}
