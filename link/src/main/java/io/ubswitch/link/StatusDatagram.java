package io.ubswitch.link;

import static io.ubswitch.link.LinkHeader.INT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** A receiver's whole state: what has arrived, and the credit limit of every lane. */
final class StatusDatagram {
    private static final int NEWEST_STAMP = 16;
    private static final int FLAGS = 20;
    private static final int LIMITS = 24;
    private static final int BITMAP = LIMITS + LinkSettings.MAX_LANES * Integer.BYTES;

    /** A status is wanted in return. */
    static final int POLL = 1;

    /** The sender asks for traffic to take another way. */
    static final int DRAINING = 2;

    /** The sender has heard that, and has nothing queued or unacknowledged for this link. */
    static final int CLEAR = 4;

    static final int MIN_LENGTH = BITMAP;
    static final int MAX_LENGTH = BITMAP + LinkTerms.MAX_WINDOW / Byte.SIZE;

    private StatusDatagram() {}

    /** The highest stamp that the sender of this status has seen. */
    static int newestStamp(MemorySegment buffer, long offset) {
        return buffer.get(INT, offset + NEWEST_STAMP);
    }

    static int flags(MemorySegment buffer, long offset) {
        return buffer.get(INT, offset + FLAGS);
    }

    static int creditLimit(MemorySegment buffer, long offset, int lane) {
        return buffer.get(INT, limitOffset(offset, lane)) & SendCredits.LIMIT_MASK;
    }

    /** Whether the datagram numbered {@code ack + distance} has arrived. */
    static boolean hasArrived(MemorySegment buffer, long offset, int length, int distance) {
        int index = BITMAP + distance / Byte.SIZE;
        return index < length && (buffer.get(JAVA_BYTE, offset + index) & bit(distance)) != 0;
    }

    static void write(MemorySegment buffer, long offset, int newestStamp, int flags) {
        buffer.set(INT, offset + NEWEST_STAMP, newestStamp);
        buffer.set(INT, offset + FLAGS, flags);
    }

    static void setCreditLimit(MemorySegment buffer, long offset, int lane, int limit) {
        buffer.set(INT, limitOffset(offset, lane), limit);
    }

    /** Adds an arrival beyond those added before, and returns the datagram's new length. */
    static int addArrival(MemorySegment buffer, long offset, int length, int distance) {
        int index = BITMAP + distance / Byte.SIZE;
        for (int unused = length; unused <= index; unused++) {
            buffer.set(JAVA_BYTE, offset + unused, (byte) 0);
        }
        byte bits = buffer.get(JAVA_BYTE, offset + index);
        buffer.set(JAVA_BYTE, offset + index, (byte) (bits | bit(distance)));
        return index + 1;
    }

    private static long limitOffset(long offset, int lane) {
        return offset + LIMITS + (long) lane * Integer.BYTES;
    }

    private static int bit(int distance) {
        return 1 << (distance % Byte.SIZE);
    }
}
