package io.ubswitch.perf.forward;

import org.HdrHistogram.Histogram;

/**
 * What happened in one run.
 *
 * @param unsent paced frames that were due and never left
 * @param sourceDrops datagrams that the kernel refused to take from our source
 * @param sinkDrops datagrams, or GRO runs of them, for which our sink had no room
 * @param elapsedNs the sending time, or until the last arrival if that is later
 * @param heldBackNs how long the generator had nothing to do but wait for the window or for credit
 * @param longestLagNs the most that a paced frame left late
 */
public record Result(
        long sent,
        long unsent,
        long received,
        long receivedBytes,
        long sourceDrops,
        long sinkDrops,
        long elapsedNs,
        long heldBackNs,
        long longestLagNs,
        Histogram latenciesNs) {
    private static final double NS_PER_S = 1e9;

    public long lost() {
        return sent - received;
    }

    public double framesPerSecond() {
        return received * NS_PER_S / elapsedNs;
    }

    public double bitsPerSecond() {
        return receivedBytes * NS_PER_S * Byte.SIZE / elapsedNs;
    }

    /** From 0 to 1. If it is near 0 with no rate set, the generator was the limit. */
    public double heldBackShare() {
        return Math.min(1, (double) heldBackNs / elapsedNs);
    }

    public long latencyNs(double percentile) {
        return latenciesNs.getValueAtPercentile(percentile);
    }
}
