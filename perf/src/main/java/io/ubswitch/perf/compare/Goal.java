package io.ubswitch.perf.compare;

import org.jspecify.annotations.Nullable;

/**
 * A target of a row.
 *
 * @param peer whom the product's figure is divided by; null if the limit is on the figure itself
 */
record Goal(@Nullable Entrant peer, Metric metric, Bound bound, double limit) {
    /** On which side of the limit a result has to be. */
    enum Bound {
        AT_LEAST,
        AT_LEAST_WITHOUT_LOSS,
        AT_MOST,
        BELOW
    }

    boolean isMet(double result, long lostFrames) {
        return switch (bound) {
            case AT_LEAST -> result >= limit;
            case AT_LEAST_WITHOUT_LOSS -> result >= limit && lostFrames == 0;
            case AT_MOST -> result <= limit;
            case BELOW -> result < limit;
        };
    }

    /** With the peer, and which latency is meant. */
    String describeInFull() {
        return metric.qualify(
                peer == null ? describe() : "over " + peer.label() + " " + describe());
    }

    String describe() {
        String value = peer == null ? metric.format(limit) : Spread.digits(limit);
        return switch (bound) {
            case AT_LEAST -> "at least " + value;
            case AT_LEAST_WITHOUT_LOSS -> "at least " + value + ", no loss";
            case AT_MOST -> "at most " + value;
            case BELOW -> "below " + value;
        };
    }
}
