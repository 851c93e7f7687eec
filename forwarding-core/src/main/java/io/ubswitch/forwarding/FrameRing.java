package io.ubswitch.forwarding;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.EventPoller;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import java.lang.foreign.MemorySegment;

/** A Disruptor ring of frame descriptors with one producer, whose stages are polled, never run. */
final class FrameRing {
    private final RingBuffer<FrameSlot> ring;
    private Sequence[] lastStage = new Sequence[0];

    FrameRing(int slots) {
        // Nothing ever waits on the ring; this is the strategy that makes publishing free.
        ring = RingBuffer.createSingleProducer(FrameSlot::new, slots, new BusySpinWaitStrategy());
    }

    /** A stage that sees each frame after the stage added before it. */
    EventPoller<FrameSlot> addStage() {
        EventPoller<FrameSlot> poller = ring.newPoller(lastStage);
        lastStage = new Sequence[] {poller.getSequence()};
        ring.addGatingSequences(lastStage);
        return poller;
    }

    boolean isFull() {
        return !ring.hasAvailableCapacity(1);
    }

    /** For the producer: whether the last stage has seen every frame. */
    boolean isEmpty() {
        return ring.remainingCapacity() == ring.getBufferSize();
    }

    int slots() {
        return ring.getBufferSize();
    }

    /** Lets the stages see every frame up to one that {@link #fill} returned. */
    void publishUpTo(long sequence) {
        ring.publish(sequence);
    }

    /** Describes a frame in the next slot, and returns its sequence. The ring must not be full. */
    long fill(MemorySegment buffer, long offset, int length, int origin, int egressPort) {
        long sequence;
        try {
            sequence = ring.tryNext();
        } catch (InsufficientCapacityException full) {
            throw new IllegalStateException("a frame was put into a full ring", full);
        }
        FrameSlot slot = ring.get(sequence);
        slot.buffer = buffer;
        slot.offset = offset;
        slot.length = length;
        slot.origin = origin;
        slot.egressPort = egressPort;
        return sequence;
    }

    /** Runs a stage over all that is ready for it, and returns the number of frames. */
    static int poll(EventPoller<FrameSlot> poller, EventPoller.Handler<FrameSlot> stage) {
        long before = poller.getSequence().get();
        try {
            poller.poll(stage);
        } catch (RuntimeException unchecked) {
            throw unchecked;
        } catch (Exception impossible) {
            throw new AssertionError("no stage throws a checked exception", impossible);
        }
        return (int) (poller.getSequence().get() - before);
    }
}
