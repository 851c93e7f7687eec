package io.ubswitch.forwarding;

import io.ubswitch.forwarding.meter.DropReason;

/** What becomes of a frame, as one int: an egress port, {@link #LOCAL}, or a reason to drop it. */
public final class Verdict {
    /** The frame is for the switch itself. */
    public static final int LOCAL = -1;

    private static final int FIRST_DROP = -2;
    private static final DropReason[] REASONS = DropReason.values();

    private Verdict() {}

    public static boolean isPort(int verdict) {
        return verdict >= 0;
    }

    /** The reason of a verdict that is neither a port nor {@link #LOCAL}. */
    public static DropReason reason(int verdict) {
        return REASONS[FIRST_DROP - verdict];
    }

    static int drop(DropReason reason) {
        return FIRST_DROP - reason.ordinal();
    }
}
