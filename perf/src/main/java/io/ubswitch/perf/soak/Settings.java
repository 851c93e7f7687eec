package io.ubswitch.perf.soak;

import io.ubswitch.perf.soak.load.Site;
import java.time.Duration;
import java.util.List;

/**
 * What a soak was asked to do.
 *
 * @param hosts places on a fabric that the user runs; none for a fabric of the soak's own
 */
record Settings(long durationNs, long seed, boolean isChaos, boolean isRtpOnly, List<Site> hosts) {
    /** Shorter under chaos, where many rounds end by waiting it out. */
    Duration peerTimeout() {
        return Duration.ofSeconds(isChaos ? 8 : 15);
    }
}
