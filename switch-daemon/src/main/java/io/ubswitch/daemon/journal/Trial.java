package io.ubswitch.daemon.journal;

import java.time.Duration;
import java.time.Instant;

/**
 * The commits after {@code lastGood} are undone unless they are confirmed.
 *
 * @param deadline by the wall clock, which only a restart goes by
 * @param length the time that was given
 */
public record Trial(long lastGood, Instant deadline, Duration length) {
    /** A wall clock that was set back cannot give more time than was asked for. */
    public Duration remainingAt(Instant now) {
        Duration left = Duration.between(now, deadline);
        return left.isNegative() ? Duration.ZERO : left.compareTo(length) < 0 ? left : length;
    }
}
