package io.ubswitch.forwarding.queue;

import static io.ubswitch.forwarding.queue.PagePool.LINK_BYTES;
import static io.ubswitch.forwarding.queue.PagePool.NO_PAGE;
import static io.ubswitch.forwarding.queue.PagePool.PAGE_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * A first-in, first-out queue of frames, packed into pages. A frame lies whole in one page, so it
 * can be sent from there; its bytes outlast {@link #remove} until the next add on the same pool.
 */
public final class FrameQueue {
    /** Each frame follows one long: its tag above its length. Zero says the page has no more. */
    private static final int RECORD_BYTES = Long.BYTES;

    private static final int LENGTH_BITS = 16;

    private final PagePool pool;
    private long head = NO_PAGE;
    private long tail = NO_PAGE;
    private long bytes;

    public FrameQueue(PagePool pool) {
        this.pool = pool;
    }

    public boolean isEmpty() {
        return bytes == 0;
    }

    public long bytes() {
        return bytes;
    }

    /**
     * Copies a frame in, or returns false if the pool is exhausted.
     *
     * @param tag up to 48 bits of the caller's own
     */
    public boolean add(MemorySegment frame, long offset, int length, long tag) {
        boolean fits = !isEmpty() && tail + length + 2 * RECORD_BYTES < pageOf(tail) + PAGE_BYTES;
        if (!fits && !addPage()) {
            return false;
        }
        memory().set(JAVA_LONG_UNALIGNED, tail, tag << LENGTH_BITS | length);
        MemorySegment.copy(frame, offset, memory(), tail + RECORD_BYTES, length);
        tail += RECORD_BYTES + length;
        bytes += length;
        return true;
    }

    /** The memory that {@link #headOffset} points into. */
    public MemorySegment memory() {
        return pool.memory();
    }

    public long headOffset() {
        return head + RECORD_BYTES;
    }

    public int headLength() {
        return (int) memory().get(JAVA_LONG_UNALIGNED, head) & ((1 << LENGTH_BITS) - 1);
    }

    public long headTag() {
        return memory().get(JAVA_LONG_UNALIGNED, head) >>> LENGTH_BITS;
    }

    public void remove() {
        long page = pageOf(head);
        int length = headLength();
        bytes -= length;
        head += RECORD_BYTES + length;
        if (isEmpty()) {
            pool.giveBack(page);
        } else if (headLength() == 0) {
            head = pool.next(page) + LINK_BYTES;
            pool.giveBack(page);
        }
    }

    private boolean addPage() {
        long page = pool.take();
        if (page == NO_PAGE) {
            return false;
        }
        if (isEmpty()) {
            head = page + LINK_BYTES;
        } else {
            memory().set(JAVA_LONG_UNALIGNED, tail, 0);
            pool.link(pageOf(tail), page);
        }
        tail = page + LINK_BYTES;
        return true;
    }

    private static long pageOf(long offset) {
        return offset & -PAGE_BYTES;
    }
}
