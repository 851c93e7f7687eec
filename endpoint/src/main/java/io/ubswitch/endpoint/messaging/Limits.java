package io.ubswitch.endpoint.messaging;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Checks of users' settings. */
public final class Limits {
    /** Longer timeouts count as this, so that sums of nanoseconds cannot overflow. */
    public static final long FOR_EVER_NS = Long.MAX_VALUE / 4;

    private Limits() {}

    public static int within(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(
                    "%s is %d to %d, not %d".formatted(what, least, most, value));
        }
        return value;
    }

    public static long timeoutNs(Duration timeout) {
        if (!timeout.isPositive()) {
            throw new IllegalArgumentException("a timeout must be positive, not " + timeout);
        }
        return Math.min(TimeUnit.NANOSECONDS.convert(timeout), FOR_EVER_NS);
    }
}
