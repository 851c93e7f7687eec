package io.ubswitch.endpoint.service;

/** How an RTP channel repairs loss (section 6.4.2). */
public enum Retransmission {
    /** Sends everything again from a gap, as soon as the receiver reports it. */
    GO_BACK_N,
    /** Sends everything again from a gap, when the timer expires. */
    GO_BACK_N_ON_TIMEOUT,
    /** Sends each missing packet again at once, and a second time when the timer expires. */
    SELECTIVE,
    /** Sends the missing packets again when the timer expires. */
    SELECTIVE_ON_TIMEOUT,
    /** As {@link #SELECTIVE}, but notices a lost resend without the timer. */
    SELECTIVE_MARK_PSN;

    /** Whether only the missing packets are sent again. */
    public boolean isSelective() {
        return this != GO_BACK_N && this != GO_BACK_N_ON_TIMEOUT;
    }

    /** Whether a gap counts as a loss at once, which needs a path that keeps order. */
    public boolean isFast() {
        return this != GO_BACK_N_ON_TIMEOUT && this != SELECTIVE_ON_TIMEOUT;
    }
}
