package io.ubswitch.endpoint.congestion;

/** Section 6.6.1.3: each packet asks for an increase, which any switch on the way may refuse. */
final class Caqm implements CongestionControl {
    private static final double PACKETS_PER_MARK = 0.5;

    /** A Hint counts in these. */
    private static final int HINT_BYTES = 32;

    private final int mtu;
    private final Window window;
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
        return window.bytes();
    }

    @Override
    public long bytesPerSecond() {
        return window.bytesPerSecond();
    }

    @Override
    public int onSend(int bytes, long nowNs) {
        wantedBytes += window.growthFor(bytes);
        int asked = ((int) wantedBytes) / HINT_BYTES * HINT_BYTES;
        wantedBytes -= asked;
        return asked;
    }

    @Override
    public void onFeedback(Feedback feedback) {
        window.observe(feedback, feedback.markedPackets() > 0);
        window.add(feedback.grantedBytes() - PACKETS_PER_MARK * mtu * feedback.markedPackets());
    }
}
