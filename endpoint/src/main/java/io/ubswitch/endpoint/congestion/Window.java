package io.ubswitch.endpoint.congestion;

/** A congestion window, in bytes, between one packet and what a channel can have in flight. */
final class Window {
    private static final int FIRST_PACKETS = 4;
    private static final int MOST_PACKETS = 1024;

    /** After so many round trips without congestion, each adds a packet more than the last. */
    private static final int CALM_ROUND_TRIPS = 8;

    /** The pace is this many windows in the shortest round trip. */
    private static final double PACE = 1.25;

    private final int mtu;
    private double bytes;
    private double calmRoundTrips = Double.POSITIVE_INFINITY;
    private boolean isUsed = true;
    private long shortestRoundTripNs;

    Window(int mtu) {
        this.mtu = mtu;
        bytes = FIRST_PACKETS * mtu;
    }

    long bytes() {
        return (long) bytes;
    }

    /** Spreads a window over a long path; in one burst, only its tail would ever be marked. */
    long bytesPerSecond() {
        return shortestRoundTripNs == 0
                ? CongestionControl.UNLIMITED
                : (long) (PACE * bytes * 1e9 / shortestRoundTripNs);
    }

    /**
     * What so many bytes earn: a packet in each round trip, and at most a doubling. A window that
     * is half empty has not been tried, and earns nothing.
     */
    double growthFor(long sentBytes) {
        double packets = Math.max(1, calmRoundTrips - CALM_ROUND_TRIPS);
        return isUsed ? sentBytes * Math.min(1, packets * mtu / bytes) : 0;
    }

    void observe(Feedback feedback, boolean isCongested) {
        shortestRoundTripNs = feedback.shortestRoundTripNs();
        isUsed = 2 * feedback.flyingBytes() >= bytes;
        calmRoundTrips = isCongested ? 0 : calmRoundTrips + feedback.arrivedBytes() / bytes;
    }

    void add(double change) {
        bytes = Math.clamp(bytes + change, mtu, MOST_PACKETS * mtu);
    }
}
