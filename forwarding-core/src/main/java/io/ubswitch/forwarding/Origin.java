package io.ubswitch.forwarding;

/** Where a frame came in and the credit that it holds there, packed into one non-negative int. */
final class Origin {
    /** Marks an injected copy of a frame that came with credit. It queues as that frame does. */
    private static final int COPY = 1 << 11;

    /** Of no port that a switch can have. */
    static final int NONE = 0x7FFF_0000;

    /** Set while a live trace follows the frame. The longest frame holds 512 flits of credit. */
    private static final int TRACED = 1 << 10;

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
        return origin & (TRACED - 1);
    }

    /** Whether the frame may be dropped for want of room: it was promised no storage. */
    static boolean isLossy(int origin) {
        return (origin & (COPY | (TRACED - 1))) == 0;
    }

    /** A copy holds no credit. */
    static int ofCopy(int origin) {
        return of(port(origin), lane(origin), isLossy(origin) ? 0 : COPY);
    }

    static int traced(int origin) {
        return origin | TRACED;
    }

    static boolean isTraced(int origin) {
        return (origin & TRACED) != 0;
    }
}
