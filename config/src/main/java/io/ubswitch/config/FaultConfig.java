package io.ubswitch.config;

import java.time.Duration;

/**
 * The faults that a port injects into what it sends. Each chance is in parts per million.
 *
 * @param isUnderLink whether they hit datagrams, which the link repairs, or else frames
 */
public record FaultConfig(
        boolean isUnderLink,
        int lossPpm,
        int duplicatePpm,
        int reorderPpm,
        int corruptPpm,
        Duration delay,
        int seed) {
    public static final int DEFAULT_SEED = 1;
    public static final FaultConfig NONE =
            new FaultConfig(false, 0, 0, 0, 0, Duration.ZERO, DEFAULT_SEED);

    /**
     * Whether the delay is a silence that ends the link's session, and every attempt at another.
     */
    public boolean outlasts(LinkConfig link) {
        return isUnderLink && delay.compareTo(link.timeout()) >= 0;
    }

    public boolean injectsAny() {
        return (lossPpm | duplicatePpm | reorderPpm | corruptPpm) != 0 || delay.isPositive();
    }
}
