package io.ubswitch.forwarding;

/** Where a frame came in and the credit that it holds there, packed into one non-negative int. */
final class Origin {
    /** Marks an injected copy of a frame that came with credit. It queues as that frame does. */
    private static final int COPY = 1 << 11;

    private static final int LANE_SHIFT = 12;
    private static final int PORT_SHIFT = 16;

    private Origin() {}

    static int of(int port, int lane, int credit) {
        return port << PORT_SHIFT | lane << LANE_SHIFT | credit;
    }

    static int port(int origin) {
        return origin >> PORT_SHIFT;
    }

    static int lane(int origin) {
        return origin >> LANE_SHIFT & 0xF;
    }

    static int credit(int origin) {
        return origin & (COPY - 1);
    }

    /** Whether the frame may be dropped for want of room: it was promised no storage. */
    static boolean isLossy(int origin) {
        return (origin & ((1 << LANE_SHIFT) - 1)) == 0;
    }

    /** A copy holds no credit. */
    static int ofCopy(int origin) {
        return of(port(origin), lane(origin), isLossy(origin) ? 0 : COPY);
    }
}
