package io.ubswitch.forwarding;

import io.ubswitch.forwarding.meter.TransitMeter;
import io.ubswitch.forwarding.queue.InputQueue;

/**
 * The 48 bits that are stored with a frame in a lane's queue: the time at which it came, and its
 * {@link Origin} without the port, which the queue itself knows.
 */
final class QueueTag {
    private static final int BELOW_PORT = Origin.of(1, 0, 0) - 1;
    private static final int STAMP_SHIFT = Integer.bitCount(BELOW_PORT);

    private QueueTag() {}

    static long of(int origin, long nowNs) {
        return Integer.toUnsignedLong(TransitMeter.stamp(nowNs)) << STAMP_SHIFT
                | (origin & BELOW_PORT);
    }

    /** That of the queue's first frame. */
    static int origin(InputQueue queue) {
        return Origin.of(queue.input(), 0, 0) | ((int) queue.frames().headTag() & BELOW_PORT);
    }

    static int stamp(InputQueue queue) {
        return (int) (queue.frames().headTag() >>> STAMP_SHIFT);
    }
}
