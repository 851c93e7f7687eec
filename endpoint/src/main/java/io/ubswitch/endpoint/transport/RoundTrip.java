package io.ubswitch.endpoint.transport;

/** A conduit's measured round trip, and the timeout that follows from it as in RFC 6298. */
final class RoundTrip {
    private final TransportSettings.Timeouts limits;
    private long smoothedNs;
    private long shortestNs;
    private long variationNs;
    private long timeoutNs;

    RoundTrip(TransportSettings.Timeouts limits) {
        this.limits = limits;
        timeoutNs = limits.firstNs();
    }

    /** It is 0 until the first sample. */
    long smoothedNs() {
        return smoothedNs;
    }

    /** That of the empty path. It is 0 until the first sample. */
    long shortestNs() {
        return shortestNs;
    }

    long timeoutNs() {
        return timeoutNs;
    }

    void onSample(long sampleNs) {
        shortestNs = shortestNs == 0 ? sampleNs : Math.min(shortestNs, sampleNs);
        if (smoothedNs == 0) {
            smoothedNs = sampleNs;
            variationNs = sampleNs / 2;
        } else {
            variationNs += (Math.abs(sampleNs - smoothedNs) - variationNs) / 4;
            smoothedNs += (sampleNs - smoothedNs) / 8;
        }
        // A steady queue has no variation, yet needs a margin.
        long wantedNs = smoothedNs + Math.max(smoothedNs, 4 * variationNs);
        timeoutNs = Math.clamp(wantedNs, limits.shortestNs(), limits.longestNs());
    }

    /** The longer timeout stays until a packet that was sent only once has been timed. */
    void backOff() {
        timeoutNs = Math.min(2 * timeoutNs, limits.longestNs());
    }
}
