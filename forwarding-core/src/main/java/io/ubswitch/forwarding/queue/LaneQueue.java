package io.ubswitch.forwarding.queue;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The frames that wait in one lane of one port. Each input has a queue of its own, and they are
 * served in turn by bytes, so an input that sends more gets no larger share.
 */
public final class LaneQueue {
    private static final int QUANTUM_BYTES = 4096;

    private final InputQueue.Pool pool;

    /** The input whose turn it is, in a ring of those that have frames. */
    private @Nullable InputQueue current;

    /** Frames come in batches from one input, so this is usually the next one wanted too. */
    private @Nullable InputQueue lastFound;

    private long bytes;
    private long lossyBytes;
    private int lossyInputs;

    public LaneQueue(InputQueue.Pool pool) {
        this.pool = pool;
    }

    public boolean isEmpty() {
        return current == null;
    }

    public long bytes() {
        return bytes;
    }

    /** What is held of frames that came without credit. */
    public long lossyBytes() {
        return lossyBytes;
    }

    /** Copies a frame in, or returns false if there is no storage left. */
    public boolean add(
            int input, boolean isLossy, MemorySegment frame, long offset, int length, long tag) {
        InputQueue queue = find(input, isLossy);
        if (queue == null) {
            queue = join(input, isLossy);
        }
        if (!queue.frames.add(frame, offset, length, tag)) {
            leaveIfEmpty(queue);
            return false;
        }
        count(queue, length);
        return true;
    }

    /** The queue whose first frame is next. The lane must not be empty. */
    public InputQueue next() {
        return Objects.requireNonNull(current);
    }

    /** Removes the first frame of {@link #next}, and charges its input. */
    public void removeNext() {
        InputQueue served = next();
        served.deficitBytes -= served.frames.headLength();
        removeFirstOf(served);
        while (current != null && current.deficitBytes <= 0) {
            current.deficitBytes += QUANTUM_BYTES;
            current = current.after;
        }
    }

    /**
     * The queue that should give up a frame for this input in a full lane: the longest of those
     * without credit, or null if this input already has its share.
     */
    public @Nullable InputQueue victimFor(int input, int length) {
        InputQueue own = find(input, true);
        long ownBytes = length + (own == null ? 0 : own.frames.bytes());
        if (ownBytes * (own == null ? lossyInputs + 1 : lossyInputs) >= lossyBytes) {
            return null;
        }
        InputQueue longest = null;
        InputQueue queue = next();
        do {
            if (queue.isLossy
                    && (longest == null || queue.frames.bytes() > longest.frames.bytes())) {
                longest = queue;
            }
            queue = queue.after;
        } while (!queue.equals(current));
        return longest;
    }

    public void removeFirstOf(InputQueue queue) {
        count(queue, -queue.frames.headLength());
        queue.frames.remove();
        leaveIfEmpty(queue);
    }

    private void count(InputQueue queue, int length) {
        bytes += length;
        lossyBytes += queue.isLossy ? length : 0;
    }

    /** An input has both kinds of frame for a while after its port's type has changed. */
    private @Nullable InputQueue find(int input, boolean isLossy) {
        InputQueue start = lastFound != null ? lastFound : current;
        for (InputQueue queue = start; queue != null; ) {
            if (queue.input == input && queue.isLossy == isLossy) {
                lastFound = queue;
                return queue;
            }
            queue = queue.after.equals(start) ? null : queue.after;
        }
        return null;
    }

    /** A new input has the last turn of the round. */
    private InputQueue join(int input, boolean isLossy) {
        InputQueue queue = pool.take(input, isLossy);
        queue.deficitBytes = QUANTUM_BYTES;
        if (current == null) {
            current = queue;
        } else {
            queue.linkBefore(current);
        }
        lossyInputs += isLossy ? 1 : 0;
        lastFound = queue;
        return queue;
    }

    private void leaveIfEmpty(InputQueue queue) {
        if (!queue.frames.isEmpty()) {
            return;
        }
        if (queue.equals(current)) {
            current = queue.after.equals(queue) ? null : queue.after;
        }
        lossyInputs -= queue.isLossy ? 1 : 0;
        lastFound = null;
        pool.giveBack(queue);
    }
}
