package io.ubswitch.management;

/** Allows so many events a second, and a burst of {@link #BURST} after a rest. */
final class RateLimit {
    static final int BURST = 64;

    private final long intervalNs;

    /** When the events so far would have ended, had they been evenly spaced. */
    private long busyUntilNs;

    RateLimit(int perSecond) {
        intervalNs = 1_000_000_000L / perSecond;
    }

    boolean allows(long nowNs) {
        if (busyUntilNs - nowNs > (BURST - 1) * intervalNs) {
            return false;
        }
        busyUntilNs = Math.max(busyUntilNs, nowNs) + intervalNs;
        return true;
    }
}
