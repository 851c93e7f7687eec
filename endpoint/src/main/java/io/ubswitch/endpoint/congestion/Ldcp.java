package io.ubswitch.endpoint.congestion;

/** Section 6.6.1.1.2, which gives no formula. */
final class Ldcp implements CongestionControl {
    private static final double CUT_PER_MARKED_BYTE = 0.5;

    private final Window window;

    Ldcp(int mtu) {
        window = new Window(mtu);
    }

    @Override
    public Signal signal() {
        return Signal.LDCP;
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
    public void onFeedback(Feedback feedback) {
        long marked = feedback.markedBytes();
        window.observe(feedback, marked > 0);
        window.add(
                window.growthFor(feedback.arrivedBytes() - marked) - CUT_PER_MARKED_BYTE * marked);
    }
}
