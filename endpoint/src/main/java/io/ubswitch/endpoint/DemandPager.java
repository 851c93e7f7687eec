package io.ubswitch.endpoint;

import io.ubswitch.endpoint.memory.Pages;
import io.ubswitch.endpoint.memory.Region;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Resolves a segment's page faults off the engine's thread, which so never waits (section 8.2.7).
 */
final class DemandPager implements Pages.Pager {
    private static final long CLOSE_NAP_NS = 100_000;
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(10);

    /** A pause of the whole process stops the handler too, and is not held against it. */
    private static final long LONGEST_COUNTED_NAP_NS = 100_000_000;

    /** Peers decide how often a handler fails. */
    private static final long WARNING_INTERVAL_NS = 1_000_000_000;

    private final Driver driver;
    private final Region region;
    private final MemorySegment memory;
    private final PageFaultHandler handler;

    /** Handlers hold it to read, so that closing can wait for them. */
    private final ReentrantReadWriteLock inUse = new ReentrantReadWriteLock();

    private final AtomicLong nextWarningNs = new AtomicLong(System.nanoTime());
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

    /**
     * Returns once no handler runs, unless a handler is the caller. One that is stuck is not
     * interrupted, since that would close any channel that it reads.
     */
    void close() {
        isClosed = true;
        long waitedNs = 0;
        while (inUse.getReadLockCount() > 0 && inUse.getReadHoldCount() == 0) {
            if (waitedNs > CLOSE_PATIENCE.toNanos()) {
                throw new IllegalStateException(
                        "the segment is closed to peers, but its onFirstUse handler still runs after %d s and may touch the memory; end it, and close again"
                                .formatted(CLOSE_PATIENCE.toSeconds()));
            }
            long startNs = System.nanoTime();
            LockSupport.parkNanos(CLOSE_NAP_NS);
            waitedNs += Math.min(System.nanoTime() - startNs, LONGEST_COUNTED_NAP_NS);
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
            warnOf(failure, offset);
        } finally {
            inUse.readLock().unlock();
            try (var _ = driver.hold()) {
                region.pages().onResolved(firstPage, endPage, isBacked);
            }
        }
    }

    private void warnOf(Exception failure, long offset) {
        long nowNs = System.nanoTime();
        long dueNs = nextWarningNs.get();
        if (nowNs - dueNs >= 0 && nextWarningNs.compareAndSet(dueNs, nowNs + WARNING_INTERVAL_NS)) {
            System.getLogger(Context.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "cannot fill the pages at " + offset,
                            failure);
        }
    }
}
