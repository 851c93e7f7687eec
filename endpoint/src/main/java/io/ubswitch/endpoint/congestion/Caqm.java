package io.ubswitch.endpoint.congestion;

/** Section 6.6.1.3: each packet asks for an increase, which any switch on the way may refuse. */
final class Caqm implements CongestionControl {
    private static final double PACKETS_PER_ROUND_TRIP = 0.5;
    private static final double PACKETS_PER_MARK = 0.5;
    private static final int CALM_ROUND_TRIPS = 10;

    /** A Hint counts in these. */
    private static final int HINT_BYTES = 32;

    private final int mtu;
    private final Window window;
    private boolean isStarting = true;
    private long lastRefusalNs;
    private double wantedBytes;

    Caqm(int mtu) {
        this.mtu = mtu;
        window = new Window(mtu);
    }

    @Override
    public Signal signal() {
        return Signal.CAQM;
    }

    @Override
    public long windowBytes() {
        return (long) window.bytes();
    }

    @Override
    public int onSend(int bytes, long nowNs) {
        if (window.isAtItsLargest()) {
            return 0;
        }
        wantedBytes += isStarting ? bytes : PACKETS_PER_ROUND_TRIP * mtu * bytes / window.bytes();
        int asked = ((int) wantedBytes) / HINT_BYTES * HINT_BYTES;
        wantedBytes -= asked;
        return asked;
    }

    @Override
    public void onFeedback(Feedback feedback) {
        window.add(feedback.grantedBytes() - PACKETS_PER_MARK * mtu * feedback.markedPackets());
        if (feedback.markedPackets() > 0
                || (feedback.grantedBytes() == 0 && feedback.arrivedBytes() >= mtu)) {
            isStarting = false;
            lastRefusalNs = feedback.nowNs();
        } else if (feedback.nowNs() - lastRefusalNs > CALM_ROUND_TRIPS * feedback.roundTripNs()) {
            isStarting = true;
        }
    }
}
