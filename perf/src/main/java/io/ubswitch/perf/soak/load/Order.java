package io.ubswitch.perf.soak.load;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/** What the supervisor tells one of its processes. */
public sealed interface Order extends Serializable {
    /**
     * A worker's first order.
     *
     * @param life how often this host has been started before
     * @param hasIp whether the fabric routes the hosts' IP addresses
     */
    record Attach(
            Site site,
            int host,
            int hosts,
            int life,
            long seed,
            int token,
            Duration peerTimeout,
            boolean hasIp)
            implements Order {}

    /** Another host. Only RTP is used with one that lies behind a lossy path. */
    record Peer(int host, int cna, int life, boolean isRtpOnly) implements Serializable {}

    /** Begins a round. */
    record Load(int round, List<Peer> peers) implements Order {}

    /** Ends it: what is under way is finished and verified, and nothing new begins. */
    record Halt() implements Order {}

    /** Whether to be slow in taking messages and frames. */
    record Dawdle(boolean isOn) implements Order {}

    /** Asks any process for its {@link News.Heap}. */
    record Measure() implements Order {}
}
