package io.ubswitch.endpoint.service;

/** Whether requests are reliable, and who keeps them in order (section 7.3.3). */
public enum ServiceMode {
    /** Reliable, ordered by the initiator: a strongly ordered request waits a round trip. */
    ROI,
    /** Reliable, ordered by the target, which keeps state for this Jetty. Else as {@link #ROI}. */
    ROT,
    /** Reliable, ordered by the lower layer: one channel or one path. */
    ROL,
    /** Unreliable and unordered: a request is one packet, and is never answered. */
    UNO
}
