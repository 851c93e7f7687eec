package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

/**
 * A timer whose wait doubles at each expiry (section 6.4.2.1). Its budget is charged with the waits
 * it set, not the time that passed, so a pause of this process is never taken for a dead peer.
 */
public final class RetryTimer {
    private final long firstWaitNs;
    private final long longestWaitNs;
    private final long budgetNs;
    private long waitNs;
    private long waitedNs;
    private long deadlineNs = NO_DEADLINE;

    public RetryTimer(long firstWaitNs, long longestWaitNs, long budgetNs) {
        this.firstWaitNs = firstWaitNs;
        this.longestWaitNs = longestWaitNs;
        this.budgetNs = budgetNs;
    }

    /** Starts the timer if it is stopped, and tells whether a wait has just ended. */
    public boolean poll(long nowNs) {
        return poll(nowNs, firstWaitNs);
    }

    /** As {@link #poll(long)}, with another wait to start from. */
    public boolean poll(long nowNs, long startingWaitNs) {
        if (!isRunning()) {
            waitedNs = 0;
            arm(nowNs, startingWaitNs);
            return false;
        }
        if (nowNs < deadlineNs) {
            return false;
        }
        waitedNs += waitNs;
        arm(nowNs, Math.min(2 * waitNs, longestWaitNs));
        return true;
    }

    public void stop() {
        deadlineNs = NO_DEADLINE;
    }

    public boolean isRunning() {
        return deadlineNs != NO_DEADLINE;
    }

    public boolean isSpent() {
        return isRunning() && waitedNs >= budgetNs;
    }

    public long deadlineNs() {
        return deadlineNs;
    }

    private void arm(long nowNs, long wantedNs) {
        waitNs = Math.min(wantedNs, budgetNs - waitedNs);
        deadlineNs = nowNs + waitNs;
    }
}
