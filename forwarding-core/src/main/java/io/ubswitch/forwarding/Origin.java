package io.ubswitch.forwarding;

/** Where a frame came in and the credit that it holds there, packed into one non-negative int. */
final class Origin {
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
        return origin & ((1 << LANE_SHIFT) - 1);
    }
}
