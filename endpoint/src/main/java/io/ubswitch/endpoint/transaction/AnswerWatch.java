package io.ubswitch.endpoint.transaction;

import static io.ubswitch.link.Link.NO_DEADLINE;

/**
 * Times the messages that an RTP peer has received and not answered, as a Jetty in Reset or Error
 * leaves them. The transport sees no fault in that while the peer sends anything else.
 */
final class AnswerWatch {
    /** More than a timeout's worth, so that a dead peer is reported as that. */
    static final int MOST_PERIODS = 10;

    private static final int PERIODS_PER_TIMEOUT = 8;

    private final long periodNs;
    private long endNs = NO_DEADLINE;
    private long sent;
    private long oldestServed = Long.MAX_VALUE;

    AnswerWatch(long peerTimeoutNs) {
        periodNs = peerTimeoutNs / PERIODS_PER_TIMEOUT;
    }

    void onSent(Slice slice) {
        slice.serial = sent++;
    }

    void onResponse(Slice slice) {
        oldestServed = Math.min(oldestServed, slice.serial);
    }

    /** Whether its answer may still be queued behind that of an earlier request. */
    boolean mayBeQueued(Slice slice) {
        return oldestServed < slice.serial;
    }

    boolean hasPeriodEnded(long nowNs) {
        return nowNs >= endNs;
    }

    /** Begins a period unless one is running, and returns its end. */
    long run(long nowNs, boolean awaitsAnswers) {
        if (!awaitsAnswers) {
            endNs = NO_DEADLINE;
        } else if (endNs == NO_DEADLINE || nowNs >= endNs) {
            endNs = nowNs + periodNs;
            oldestServed = Long.MAX_VALUE;
        }
        return endNs;
    }
}
