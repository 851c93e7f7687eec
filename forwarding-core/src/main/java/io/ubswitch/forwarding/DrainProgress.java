package io.ubswitch.forwarding;

import io.ubswitch.link.Counters;
import io.ubswitch.link.Link;

/** Follows one port's drain on its shard's thread, for other threads to read. */
final class DrainProgress {
    /** Without this pause, a port with light traffic would mostly look drained. */
    private static final long CALM_NS = 100_000_000;

    private final Counters<PortCounter> counters;
    private long framesSeen = Long.MIN_VALUE;
    private long calmFromNs;
    private volatile boolean isPeerClear;
    private volatile boolean isDelivered;
    private volatile boolean isCalm;

    DrainProgress(Counters<PortCounter> counters) {
        this.counters = counters;
    }

    /** Returns when to look again, even if nothing happens. */
    long update(Link link, long nowNs) {
        if (frames() != framesSeen) {
            framesSeen = frames();
            calmFromNs = nowNs + CALM_NS;
        }
        isCalm = nowNs >= calmFromNs || !link.isUp();
        isPeerClear = !link.awaitsPeerDrain();
        isDelivered = counters.get(PortCounter.QUEUED_BYTES) == 0 && !link.awaitsAck();
        return isCalm ? Link.NO_DEADLINE : calmFromNs;
    }

    /**
     * Whether all that the peer had for this port has arrived, and traffic has stopped. A peer with
     * no other way yet is clear between any two of its frames.
     */
    boolean isAbandoned() {
        return isPeerClear && isCalm;
    }

    /** Whether all that this port had for the peer has arrived. */
    boolean isDelivered() {
        return isDelivered;
    }

    DrainState state() {
        return isAbandoned() && isDelivered ? DrainState.DRAINED : DrainState.DRAINING;
    }

    /** A fabric manager's sweeps go on over a drained link, so only frames in transit count. */
    private long frames() {
        return counters.get(PortCounter.RX_FRAMES)
                - counters.get(PortCounter.LOCAL_FRAMES)
                + counters.get(PortCounter.TX_FRAMES)
                - counters.get(PortCounter.ORIGINATED_FRAMES);
    }
}
