package io.ubswitch.forwarding.queue;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * The off-heap pages that one thread's queues share. A page is named by its offset and starts with
 * a link to the next. The page freed last is used first, so only the deepest backlog is touched.
 */
public final class PagePool {
    /** The most that one shard's queues get. Past it, frames are dropped as queue_full. */
    public static final long MAX_QUEUE_BYTES = 16L << 30;

    static final int PAGE_BYTES = 32 * 1024;
    static final int LINK_BYTES = Long.BYTES;
    static final long NO_PAGE = -1;

    private MemorySegment memory = MemorySegment.NULL;
    private long neverUsed;
    private long firstFree = NO_PAGE;
    private int pagesInUse;

    /** A pool with no pages yet. */
    public PagePool() {}

    public PagePool(long bytes, SegmentAllocator allocator) {
        reserve(bytes, allocator).run();
    }

    /**
     * Allocates for a pool of at least this size, on any thread. Returns the step that moves the
     * pages there, for a moment when the pool is not in use. Doubling keeps that rare.
     */
    public Runnable reserve(long bytes, SegmentAllocator allocator) {
        long wanted = bytes - bytes % PAGE_BYTES;
        if (wanted <= memory.byteSize()) {
            return () -> {};
        }
        long doubled = Math.min(2 * memory.byteSize(), MAX_QUEUE_BYTES);
        MemorySegment larger = allocator.allocate(Math.max(wanted, doubled));
        return () -> moveTo(larger);
    }

    /**
     * The pool size that holds this many bytes of frames, however small or awkward their sizes:
     * records and the unused ends of pages at most double them, and each queue has two part pages.
     */
    public static long bytesFor(long frameBytes, long queueCount) {
        return 2 * frameBytes + (2L * queueCount + 1) * PAGE_BYTES;
    }

    public int pagesInUse() {
        return pagesInUse;
    }

    MemorySegment memory() {
        return memory;
    }

    /** Returns a page, or {@link #NO_PAGE} if there is none left. */
    long take() {
        long page = firstFree;
        if (page != NO_PAGE) {
            firstFree = next(page);
        } else if (neverUsed < memory.byteSize()) {
            page = neverUsed;
            neverUsed += PAGE_BYTES;
        } else {
            return NO_PAGE;
        }
        pagesInUse++;
        return page;
    }

    void giveBack(long page) {
        link(page, firstFree);
        firstFree = page;
        pagesInUse--;
    }

    private void moveTo(MemorySegment larger) {
        if (pagesInUse == 0) {
            neverUsed = 0;
            firstFree = NO_PAGE;
        }
        MemorySegment.copy(memory, 0, larger, 0, neverUsed);
        memory = larger;
    }

    long next(long page) {
        return memory.get(JAVA_LONG_UNALIGNED, page);
    }

    void link(long page, long next) {
        memory.set(JAVA_LONG_UNALIGNED, page, next);
    }
}
