package io.ubswitch.endpoint.transport;

/**
 * Sizes and timers of an endpoint's channels.
 *
 * @param mtu the most transaction payload that this side wants in a packet
 * @param window the most packets in flight on a channel
 * @param ackDelayNs how long a TPACK that nobody asked for waits for data to travel with
 * @param firstTimeoutNs the first wait before a resend; it doubles up to {@code longestTimeoutNs}
 * @param peerTimeoutNs the sum of the waits after which a peer counts as dead
 */
public record TransportSettings(
        int mtu,
        int window,
        long ackDelayNs,
        long firstTimeoutNs,
        long longestTimeoutNs,
        long peerTimeoutNs) {

    private static final long MS = 1_000_000;

    public TransportSettings {
        if (!isMtu(mtu) || window < 4 || window > Receiver.WINDOW) {
            throw new IllegalArgumentException(
                    "the MTU is 1024, 4096 or 8192 and the window 4 to %d packets, not %d and %d"
                            .formatted(Receiver.WINDOW, mtu, window));
        }
    }

    /** The link repairs ordinary loss, so the timer can be long enough to sit out a busy host. */
    public static TransportSettings defaults(long peerTimeoutNs) {
        return new TransportSettings(8192, 1024, MS, 128 * MS, 1024 * MS, peerTimeoutNs);
    }

    /** Whether section D.1.13 allows the size. */
    static boolean isMtu(int bytes) {
        return bytes == 1024 || bytes == 4096 || bytes == 8192;
    }

    RetryTimer newTimer() {
        return new RetryTimer(firstTimeoutNs, longestTimeoutNs, peerTimeoutNs);
    }
}
