package io.ubswitch.forwarding.queue;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * The off-heap pages that one thread's queues share. A page is named by its offset and starts with
 * a link to the next. The page freed last is used first, so only the deepest backlog is touched.
 */
public final class PagePool {
    static final int PAGE_BYTES = 32 * 1024;
    static final int LINK_BYTES = Long.BYTES;
    static final long NO_PAGE = -1;

    private final MemorySegment memory;
    private long neverUsed;
    private long firstFree = NO_PAGE;
    private int pagesInUse;

    public PagePool(long bytes, SegmentAllocator allocator) {
        memory = allocator.allocate(bytes - bytes % PAGE_BYTES);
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

    long next(long page) {
        return memory.get(JAVA_LONG_UNALIGNED, page);
    }

    void link(long page, long next) {
        memory.set(JAVA_LONG_UNALIGNED, page, next);
    }
}
