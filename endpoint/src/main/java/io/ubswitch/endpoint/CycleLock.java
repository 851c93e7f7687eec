package io.ubswitch.endpoint;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The lock around an engine. It never queues, because a queue node would be allocated, and a thread
 * that runs cycle after cycle steps aside between them so that it starves nobody.
 */
final class CycleLock {
    private static final int YIELDS = 200;
    private static final long NAP_NS = 50_000;

    private static final long NOBODY = -1;

    /** The holder's id. With no queue to wake, letting go needs no fence. */
    private final AtomicLong holder = new AtomicLong(NOBODY);

    private final AtomicInteger contenders = new AtomicInteger();
    private int depth;

    void lock() {
        if (!tryLock()) {
            contenders.incrementAndGet();
            for (int attempt = 0; !tryLock(); attempt++) {
                pause(attempt);
            }
            contenders.decrementAndGet();
        }
    }

    /** Returns false if the lock stays taken for so long. */
    boolean tryLock(long timeoutNs) {
        long startNs = System.nanoTime();
        contenders.incrementAndGet();
        try {
            for (int attempt = 0; !tryLock(); attempt++) {
                if (System.nanoTime() - startNs > timeoutNs) {
                    return false;
                }
                pause(attempt);
            }
            return true;
        } finally {
            contenders.decrementAndGet();
        }
    }

    void unlock() {
        if (--depth == 0) {
            holder.setRelease(NOBODY);
        }
    }

    /** Waits, but not for long, until those who wanted the lock have had it. */
    void stepAside() {
        for (int attempt = 0; attempt <= YIELDS && contenders.get() > 0; attempt++) {
            pause(attempt);
        }
    }

    private boolean tryLock() {
        long self = Thread.currentThread().threadId();
        long current = holder.getOpaque();
        boolean isHeld =
                current == self || (current == NOBODY && holder.compareAndSet(NOBODY, self));
        if (isHeld) {
            depth++;
        }
        return isHeld;
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static void pause(int attempt) {
        if (attempt < YIELDS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(NAP_NS);
        }
    }
}
