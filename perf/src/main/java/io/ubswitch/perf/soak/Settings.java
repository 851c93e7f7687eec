package io.ubswitch.perf.soak;

import io.ubswitch.perf.soak.load.Site;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What a soak was asked to do.
 *
 * @param hosts places on a fabric that the user runs; none for a fabric of the soak's own
 */
record Settings(long durationNs, long seed, boolean isChaos, boolean isRtpOnly, List<Site> hosts) {
    /** How long a round loads before its faults. A longer run can afford fewer rests. */
    long calmNs() {
        long secondNs = TimeUnit.SECONDS.toNanos(1);
        return isChaos
                ? Math.clamp(durationNs / 300, 2 * secondNs, 12 * secondNs)
                : Math.clamp(durationNs / 40, 4 * secondNs, 60 * secondNs);
    }

    /** Shorter under chaos, where many rounds end by waiting it out. */
    Duration peerTimeout() {
        return Duration.ofSeconds(isChaos ? 8 : 15);
    }
}
