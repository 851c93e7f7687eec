package io.ubswitch.forwarding;

import java.lang.foreign.MemorySegment;

/** The entry of a ring: it describes a frame that lies elsewhere. */
final class FrameSlot {
    /** The egress port of a frame that was dropped or kept, which later stages pass over. */
    static final int NOWHERE = -1;

    MemorySegment buffer = MemorySegment.NULL;
    long offset;
    int length;

    /** See {@link Origin}. */
    int origin;

    int egressPort;
}
