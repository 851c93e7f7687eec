package io.ubswitch.perf.forward;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds the highest rate at which no frame is lost (RFC 2544, section 26.1). A socket has no line
 * rate to start from, so the search doubles a guess until a trial fails, and then halves the gap.
 *
 * @param resolution it ends when the gap is this share of the failed rate, or less
 * @param ceiling the highest rate to try
 */
record RateSearch(double resolution, long ceiling) {
    /** Offers one rate for the trial time. */
    interface Trial {
        Result run(long framesPerSecond) throws IOException;
    }

    /** What kept the rate from being higher. */
    enum Limit {
        SWITCH,
        GENERATOR,
        SINK,
        RATE;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The end of a search.
     *
     * @param framesPerSecond 0 if every trial failed
     * @param result of the trial at that rate, or else of the last
     */
    record Finding(long framesPerSecond, Limit limit, int trials, Result result) {}

    /** A trial whose frames have not all left this share of its time after its end has failed. */
    static final double TOLERANCE = 0.01;

    /** What loses frames even at this rate has none without loss. */
    static final long FLOOR = 100;

    private static final long PAUSE_NS = MILLISECONDS.toNanos(5);

    Finding run(long guess, Trial trial) throws IOException {
        long passedRate = 0;
        long failedRate = Long.MAX_VALUE;
        Result passed = null;
        Limit limit = Limit.RATE;
        long rate = Math.min(Math.max(guess, FLOOR), ceiling);
        for (int trials = 1; ; trials++) {
            Result result = trial.run(rate);
            Limit cause = causeOfFailure(result, rate);
            if (cause == null) {
                passedRate = rate;
                passed = result;
            } else {
                failedRate = rate;
                limit = cause;
            }
            if (passedRate == ceiling
                    || failedRate <= FLOOR
                    || failedRate - passedRate <= Math.max(1, resolution * failedRate)) {
                return new Finding(passedRate, limit, trials, passed == null ? result : passed);
            }
            rate =
                    failedRate == Long.MAX_VALUE
                            ? Math.min(2 * rate, ceiling)
                            : Math.max((passedRate + failedRate) / 2, FLOOR);
        }
    }

    /** Null if the trial passed. */
    static @Nullable Limit causeOfFailure(Result result, long rate) {
        boolean wasHeldBack = result.heldBackShare() >= TOLERANCE;
        if (result.lost() == 0) {
            if (result.unsent() == 0) {
                return null;
            }
            return wasHeldBack ? Limit.SWITCH : Limit.GENERATOR;
        }
        if (result.sinkDrops() > 0) {
            return Limit.SINK;
        }
        // After a pause the generator catches up at full speed, which is more than the rate.
        boolean lostInCatchingUp =
                !wasHeldBack
                        && result.longestLagNs() >= PAUSE_NS
                        && result.lost() <= result.longestLagNs() / 1e9 * rate;
        return lostInCatchingUp || result.sourceDrops() >= result.lost()
                ? Limit.GENERATOR
                : Limit.SWITCH;
    }
}
