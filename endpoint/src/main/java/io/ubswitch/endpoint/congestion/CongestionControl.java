package io.ubswitch.endpoint.congestion;

/**
 * Limits what one channel sends, by a window, a rate or both. Each channel has an instance of its
 * own, made by a function of its MTU such as {@code CongestionControl::ldcp}. The endpoint calls it
 * from one thread at a time, for every packet, so it should neither block nor allocate.
 */
public interface CongestionControl {
    /** The value of a limit that does not apply. */
    long UNLIMITED = Long.MAX_VALUE;

    /** The feedback that it needs. All instances from one function must give the same. */
    Signal signal();

    /** The most bytes that may be unacknowledged. One packet always may. CTP ignores this. */
    default long windowBytes() {
        return UNLIMITED;
    }

    /** The pace of sending; anything below 64,000 counts as that. */
    default long bytesPerSecond() {
        return UNLIMITED;
    }

    /**
     * A packet leaves. Returns the increase to ask for in it, in bytes, which only CAQM carries.
     */
    default int onSend(int bytes, long nowNs) {
        return 0;
    }

    /** An acknowledgement or a notification has arrived. */
    void onFeedback(Feedback feedback);

    /** No limit. */
    static CongestionControl none(int mtu) {
        return new CongestionControl() {
            @Override
            public Signal signal() {
                return Signal.NONE;
            }

            @Override
            public void onFeedback(Feedback feedback) {}
        };
    }

    /** A window that shrinks by half of each marked byte. */
    static CongestionControl ldcp(int mtu) {
        return new Ldcp(mtu);
    }

    /** A window that grows only as the switches allow. */
    static CongestionControl caqm(int mtu) {
        return new Caqm(mtu);
    }

    /** A rate that notifications cut, and that recovers with time. */
    static CongestionControl dcqcn(int mtu) {
        return new Dcqcn(mtu, Signal.FECN);
    }

    /** As {@link #dcqcn}, but it does not speed up while the round trip is growing. */
    static CongestionControl fecnRtt(int mtu) {
        return new Dcqcn(mtu, Signal.FECN_RTT);
    }
}
