package io.ubswitch.endpoint.rpc;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Shares something scarce among a server's clients. A client gets more only if it would then hold
 * no more than was free, so those that never give anything back still leave some for the others.
 * Any thread may use it.
 */
final class Budget {
    private final Map<Long, Long> heldByClient = new HashMap<>();
    private long free;
    private boolean isClosed;

    Budget(long total) {
        free = total;
    }

    synchronized boolean tryTake(long client, long amount) {
        if (heldByClient.getOrDefault(client, 0L) + amount > free) {
            return false;
        }
        heldByClient.merge(client, amount, Long::sum);
        free -= amount;
        return true;
    }

    /** Returns false at the deadline, or once the budget is closed. */
    synchronized boolean take(long client, long amount, long deadlineNs)
            throws InterruptedException {
        while (!tryTake(client, amount)) {
            long leftNs = deadlineNs - System.nanoTime();
            if (leftNs <= 0 || isClosed) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, leftNs);
        }
        return true;
    }

    synchronized void give(long client, long amount) {
        heldByClient.computeIfPresent(client, (_, held) -> held == amount ? null : held - amount);
        free += amount;
        notifyAll();
    }

    synchronized void close() {
        isClosed = true;
        notifyAll();
    }
}
