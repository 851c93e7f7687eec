package io.ubswitch.forwarding.observe;

import java.util.Arrays;

/**
 * Picks, of each of several streams, the first {@link #BURST} items and then one in each interval.
 * A stream earns its burst back while it is quiet, and no stream takes from another's share.
 */
public final class Sampler {
    public static final int BURST = 8;

    private final long intervalNs;

    /** By stream, when its whole burst will be back. */
    private final long[] restedNs;

    public Sampler(int streams, long intervalNs) {
        this.intervalNs = intervalNs;
        restedNs = new long[streams];
        Arrays.fill(restedNs, Long.MIN_VALUE);
    }

    public boolean picks(int stream, long nowNs) {
        long fromNs = Math.max(restedNs[stream], nowNs);
        if (fromNs - nowNs > (BURST - 1) * intervalNs) {
            return false;
        }
        restedNs[stream] = fromNs + intervalNs;
        return true;
    }
}
