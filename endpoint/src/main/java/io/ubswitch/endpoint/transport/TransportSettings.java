package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.congestion.Signal;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Sizes, timers and policies of an endpoint's transport.
 *
 * @param mtu the most transaction payload that this side wants in a packet
 * @param window the most packets in flight on a channel
 * @param ackDelayNs how long a TPACK that nobody asked for waits for data to travel with
 * @param congestionControl makes one for a channel of a given MTU
 * @param priorityLanes the lanes served strictly first, in this order
 * @param laneWeights the other lanes' shares of what is left; 1 for a lane not listed
 */
public record TransportSettings(
        int mtu,
        int window,
        long ackDelayNs,
        Timeouts timeouts,
        IntFunction<CongestionControl> congestionControl,
        List<Integer> priorityLanes,
        Map<Integer, Integer> laneWeights) {
    public static final int LARGEST_MTU = 8192;

    /** A TPSACK describes 1,024 packets, of which the first has arrived. */
    public static final int LARGEST_WINDOW = 1023;

    private static final long MS = 1_000_000;

    /**
     * The waits before a resend. Each doubles the one before, up to {@code longestNs}.
     *
     * @param shortestNs the least that a measured round trip can make the first wait
     * @param firstNs the first wait until a round trip has been measured
     * @param peerNs the sum of the waits after which a peer counts as dead
     */
    public record Timeouts(long shortestNs, long firstNs, long longestNs, long peerNs) {
        public static Timeouts defaults(long peerNs) {
            return new Timeouts(16 * MS, 128 * MS, 1024 * MS, peerNs);
        }

        RetryTimer newTimer() {
            return new RetryTimer(firstNs, longestNs, peerNs);
        }
    }

    public TransportSettings {
        if (!isMtu(mtu) || window < 4 || window > LARGEST_WINDOW) {
            throw new IllegalArgumentException(
                    "the MTU is 1024, 4096 or 8192 and the window 4 to %d packets, not %d and %d"
                            .formatted(LARGEST_WINDOW, mtu, window));
        }
        priorityLanes = List.copyOf(priorityLanes);
        laneWeights = Map.copyOf(laneWeights);
    }

    /** Settings with no congestion control, and equal lanes. */
    public TransportSettings(int mtu, int window, long ackDelayNs, Timeouts timeouts) {
        this(mtu, window, ackDelayNs, timeouts, CongestionControl::none, List.of(), Map.of());
    }

    public static TransportSettings defaults(int mtu, long peerTimeoutNs) {
        return new TransportSettings(mtu, LARGEST_WINDOW, MS, Timeouts.defaults(peerTimeoutNs));
    }

    /** Whether section D.1.13 allows the size. */
    public static boolean isMtu(int bytes) {
        return bytes == 1024 || bytes == 4096 || bytes == LARGEST_MTU;
    }

    public TransportSettings with(
            IntFunction<CongestionControl> control,
            List<Integer> priority,
            Map<Integer, Integer> weights) {
        return new TransportSettings(mtu, window, ackDelayNs, timeouts, control, priority, weights);
    }

    /** The feedback that this side's congestion control needs. */
    public Signal signal() {
        return congestionControl.apply(mtu).signal();
    }

    /** This side's own control if it works on that signal, or else the built-in one that does. */
    CongestionControl controlFor(Signal signal, int channelMtu) {
        CongestionControl own = congestionControl.apply(channelMtu);
        if (own.signal() == signal) {
            return own;
        }
        return switch (signal) {
            case NONE -> CongestionControl.none(channelMtu);
            case LDCP -> CongestionControl.ldcp(channelMtu);
            case CAQM -> CongestionControl.caqm(channelMtu);
            case FECN -> CongestionControl.dcqcn(channelMtu);
            case FECN_RTT -> CongestionControl.fecnRtt(channelMtu);
        };
    }
}
