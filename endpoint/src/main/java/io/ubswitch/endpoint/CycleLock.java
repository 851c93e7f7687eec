package io.ubswitch.endpoint;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The lock around an engine. It never queues, because a queue node would be allocated, and a thread
 * that runs cycle after cycle steps aside between them so that it starves nobody.
 */
final class CycleLock {
    private static final int YIELDS = 200;
    private static final long NAP_NS = 50_000;

    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicInteger contenders = new AtomicInteger();

    void lock() {
        if (!lock.tryLock()) {
            contenders.incrementAndGet();
            for (int attempt = 0; !lock.tryLock(); attempt++) {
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
            for (int attempt = 0; !lock.tryLock(); attempt++) {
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
        lock.unlock();
    }

    /** Waits, but not for long, until those who wanted the lock have had it. */
    void stepAside() {
        for (int attempt = 0; attempt <= YIELDS && contenders.get() > 0; attempt++) {
            pause(attempt);
        }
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
