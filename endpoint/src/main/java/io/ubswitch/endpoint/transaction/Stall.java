package io.ubswitch.endpoint.transaction;

import static io.ubswitch.link.Link.NO_DEADLINE;

/** A flow's wait for a target that was not ready (section 7.3.1.1). */
final class Stall {
    private static final long LONGEST_BACKOFF_NS = 16_000_000;

    private boolean isOn;
    private long backoffNs;
    private long endNs;
    private long waitedNs;
    private long waitedAtProgressNs;

    boolean isOn() {
        return isOn;
    }

    /** The sum of all waits so far. */
    long waitedNs() {
        return waitedNs;
    }

    /** How long the flow has waited since that sum was as given, and since its last progress. */
    long waitedSince(long earlierSumNs) {
        return waitedNs - Math.max(earlierSumNs, waitedAtProgressNs);
    }

    void reset() {
        isOn = false;
        backoffNs = 0;
    }

    void begin(long askedWaitNs) {
        if (!isOn) {
            isOn = true;
            endNs = NO_DEADLINE;
            backoffNs = Math.min(2 * backoffNs, LONGEST_BACKOFF_NS);
        }
        backoffNs = Math.max(backoffNs, askedWaitNs);
    }

    /** A receiver that takes anything at all is slow, not absent. */
    void onProgress() {
        if (!isOn) {
            waitedAtProgressNs = waitedNs;
            backoffNs = 0;
        }
    }

    /** Returns the deadline. The wait begins once nothing is in flight, so retries keep order. */
    long tick(long nowNs, boolean isAllAnswered) {
        if (endNs == NO_DEADLINE && isAllAnswered) {
            endNs = nowNs + backoffNs;
        }
        if (nowNs < endNs) {
            return endNs;
        }
        waitedNs += backoffNs;
        isOn = false;
        return NO_DEADLINE;
    }
}
