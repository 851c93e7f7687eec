package io.ubswitch.endpoint.congestion;

/**
 * What one acknowledgement or notification says. It is valid only during the call that passes it.
 * Whatever the {@link Signal} does not report is zero. Later versions may add methods.
 */
public interface Feedback {
    /** The time, on the clock of {@link CongestionControl#onSend}. */
    long nowNs();

    /** The smoothed round trip, or 0 until one has been measured. CTP has it only by FECN_RTT. */
    long roundTripNs();

    /** The shortest that was ever measured, or 0. */
    long shortestRoundTripNs();

    /** FECN_RTT: the round trip that this notification has just timed. */
    long sampleNs();

    /** RTP: the bytes that were unacknowledged when the channel last tried to send. */
    long flyingBytes();

    /** LDCP and CAQM: the bytes that have arrived since the last feedback. */
    long arrivedBytes();

    /** LDCP: how many of those were marked. */
    long markedBytes();

    /** CAQM: how many packets were marked. */
    int markedPackets();

    /** CAQM: the increase that the switches granted. */
    int grantedBytes();

    /** FECN and FECN_RTT: 1 for light congestion, 2 for severe. */
    int severity();
}
