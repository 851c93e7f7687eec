package io.ubswitch.endpoint.channel;

import org.jspecify.annotations.Nullable;

/**
 * The kinds of message, in the order of their codes from 1. The code, the version and the sender
 * travel as the immediate value. docs/memory-channel.md gives the formats.
 */
enum Kind {
    JOIN,
    REFUSED,
    LEAVE,
    ALIVE,
    REPORT,
    CONTENTS,
    SUPPLIED,
    READY,
    PUTS,
    PROBE,
    APPLIED,
    ORDERED,
    HELD,
    COMMIT;

    static final int VERSION = 1;
    static final int ID_BITS = 48;

    /** The length of a signal: a message of two numbers. */
    static final int SIGNAL_BYTES = 2 * Long.BYTES;

    private static final Kind[] ALL = values();

    long immediate(long senderId) {
        return (long) (VERSION << Byte.SIZE | (ordinal() + 1)) << ID_BITS | senderId;
    }

    /** Null for another version, or an unknown code. */
    static @Nullable Kind of(long immediate) {
        int index = (int) (immediate >>> ID_BITS) - (VERSION << Byte.SIZE) - 1;
        return index >= 0 && index < ALL.length ? ALL[index] : null;
    }

    static long senderOf(long immediate) {
        return immediate & ((1L << ID_BITS) - 1);
    }
}
