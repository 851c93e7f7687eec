package io.ubswitch.endpoint.congestion;

/** How switches and the receiver tell a sender of congestion (section 6.6). */
public enum Signal {
    /** They do not. Only the links' credits slow the sender. */
    NONE,
    /** Switches mark FECN, and each acknowledgement says how many bytes were marked. */
    LDCP,
    /** Switches mark packets or refuse increases, and each acknowledgement sums that up. */
    CAQM,
    /** Switches mark FECN, and the receiver answers marks with notifications (CNPs). */
    FECN,
    /** As {@link #FECN}, and notifications also time the round trip. */
    FECN_RTT
}
