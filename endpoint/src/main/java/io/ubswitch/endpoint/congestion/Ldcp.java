package io.ubswitch.endpoint.congestion;

/** Section 6.6.1.1.2, which gives no formula. */
final class Ldcp implements CongestionControl {
    private static final double PACKETS_PER_ROUND_TRIP = 0.5;
    private static final double CUT_PER_MARKED_BYTE = 0.5;

    private final int mtu;
    private final Window window;
    private boolean hasSeenMark;

    Ldcp(int mtu) {
        this.mtu = mtu;
        window = new Window(mtu);
    }

    @Override
    public Signal signal() {
        return Signal.LDCP;
    }

    @Override
    public long windowBytes() {
        return (long) window.bytes();
    }

    /** Until the first mark the window doubles in each round trip. */
    @Override
    public void onFeedback(Feedback feedback) {
        hasSeenMark |= feedback.markedBytes() > 0;
        double growth = hasSeenMark ? PACKETS_PER_ROUND_TRIP * mtu / window.bytes() : 1;
        long unmarked = feedback.arrivedBytes() - feedback.markedBytes();
        window.add(growth * unmarked - CUT_PER_MARKED_BYTE * feedback.markedBytes());
    }
}
