package io.ubswitch.endpoint;

import io.ubswitch.endpoint.memory.Pages;
import io.ubswitch.endpoint.memory.Region;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Resolves a segment's page faults off the engine's thread, which so never waits (section 8.2.7).
 */
final class DemandPager implements Pages.Pager {
    private static final long CLOSE_NAP_NS = 100_000;

    private final Driver driver;
    private final Region region;
    private final MemorySegment memory;
    private final PageFaultHandler handler;

    /** Handlers hold it to read, so that closing can wait for them. */
    private final ReentrantReadWriteLock inUse = new ReentrantReadWriteLock();

    private volatile boolean isClosed;

    DemandPager(Driver driver, Region region, MemorySegment memory, PageFaultHandler handler) {
        this.driver = driver;
        this.region = region;
        this.memory = memory;
        this.handler = handler;
    }

    @Override
    public void onFault(int firstPage, int endPage) {
        Thread.ofVirtual().name("ubswitch-page-fault").start(() -> resolve(firstPage, endPage));
    }

    /** Returns once no handler runs, unless a handler is the caller. */
    void close() {
        isClosed = true;
        while (inUse.getReadLockCount() > 0 && inUse.getReadHoldCount() == 0) {
            LockSupport.parkNanos(CLOSE_NAP_NS);
        }
    }

    private void resolve(int firstPage, int endPage) {
        long offset = (long) firstPage * Pages.BYTES;
        long end = Math.min((long) endPage * Pages.BYTES, memory.byteSize());
        boolean isBacked = false;
        inUse.readLock().lock();
        try {
            if (!isClosed && driver.isOpen()) {
                handler.fill(memory.asSlice(offset, end - offset), offset);
                isBacked = true;
            }
        } catch (IOException | RuntimeException failure) {
            System.getLogger(Context.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "cannot fill the pages at " + offset,
                            failure);
        } finally {
            inUse.readLock().unlock();
            try (var _ = driver.hold()) {
                region.pages().onResolved(firstPage, endPage, isBacked);
            }
        }
    }
}
