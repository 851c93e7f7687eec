package io.ubswitch.link;

import java.util.concurrent.TimeUnit;

/**
 * One side's offer and timers for a {@link ReliableLink}.
 *
 * @param laneCount virtual lanes offered, 1 to 16
 * @param laneBytes storage behind each lane's credits; the lanes together get at most 65,535 cells
 * @param cellSizes the cell sizes offered: bit k stands for 2^k flits (§4.4)
 * @param maxDatagramBytes the largest datagram worth probing the path for
 * @param socketBufferBytes the receive buffer that the window of datagrams protects, as the kernel
 *     counts it
 * @param retryBufferBytes memory for unacknowledged datagrams, and as much for early arrivals
 * @param ackDelayNs how long an acknowledgement waits for data to travel with
 * @param keepAliveNs how often a quiet link sends
 * @param timeoutNs the silence that ends a session
 */
public record LinkSettings(
        int laneCount,
        int laneBytes,
        int cellSizes,
        int maxDatagramBytes,
        int socketBufferBytes,
        int retryBufferBytes,
        long ackDelayNs,
        long keepAliveNs,
        long timeoutNs,
        LinkOptions options) {

    public static final int MAX_LANES = 16;

    /** Twice the largest frame, so that a lane never waits for credit that cannot come. */
    public static final int MIN_LANE_BYTES = 2 * 512 * 20;

    public LinkSettings {
        if (laneCount < 1 || laneCount > MAX_LANES || laneBytes < MIN_LANE_BYTES) {
            throw new IllegalArgumentException(
                    "a link has 1 to %d lanes of at least %d bytes, not %d of %d"
                            .formatted(MAX_LANES, MIN_LANE_BYTES, laneCount, laneBytes));
        }
        if (ackDelayNs <= 0 || keepAliveNs <= 0 || timeoutNs < keepAliveNs) {
            throw new IllegalArgumentException(
                    "a link's timers must be positive, and its timeout no shorter than its"
                            + " keep-alive");
        }
    }

    /** The usual settings for a path and a socket of these sizes. */
    public static LinkSettings defaults(int maxDatagramBytes, int socketBufferBytes) {
        return new LinkSettings(
                MAX_LANES,
                4095 * 160,
                1 << 3,
                maxDatagramBytes,
                socketBufferBytes,
                2 << 20,
                TimeUnit.MILLISECONDS.toNanos(1),
                TimeUnit.MILLISECONDS.toNanos(100),
                TimeUnit.SECONDS.toNanos(3),
                LinkOptions.PLAIN);
    }

    public LinkSettings withLanes(int count, int bytesEach) {
        return new LinkSettings(
                count,
                bytesEach,
                cellSizes,
                maxDatagramBytes,
                socketBufferBytes,
                retryBufferBytes,
                ackDelayNs,
                keepAliveNs,
                timeoutNs,
                options);
    }

    public LinkSettings withTimeoutNs(long silenceNs) {
        return withTimers(keepAliveNs, silenceNs);
    }

    public LinkSettings withKeepAliveNs(long intervalNs) {
        return withTimers(intervalNs, timeoutNs);
    }

    private LinkSettings withTimers(long intervalNs, long silenceNs) {
        return new LinkSettings(
                laneCount,
                laneBytes,
                cellSizes,
                maxDatagramBytes,
                socketBufferBytes,
                retryBufferBytes,
                ackDelayNs,
                Math.min(intervalNs, silenceNs / 4),
                silenceNs,
                options);
    }

    public LinkSettings withOptions(LinkOptions chosen) {
        return new LinkSettings(
                laneCount,
                laneBytes,
                cellSizes,
                maxDatagramBytes,
                socketBufferBytes,
                retryBufferBytes,
                ackDelayNs,
                keepAliveNs,
                timeoutNs,
                chosen);
    }

    /** What a seal adds to each datagram, if the link has a key. */
    int overheadBytes() {
        return options.key() == null ? 0 : Seal.OVERHEAD;
    }
}
