package io.ubswitch.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The start of every datagram on a reliable link; docs/link-protocol.md has the layouts. */
final class LinkHeader {
    static final ValueLayout.OfInt INT =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    static final int VERSION = 1;

    static final int HELLO = 1;
    static final int DATA = 2;
    static final int STATUS = 3;
    static final int CLOSE = 4;
    static final int PROBE = 5;

    /** Added to the type of a datagram that a key protects. */
    static final int SEALED = 0x80;

    /** All types but the hello have these 16 bytes; a close has nothing more. */
    static final int LENGTH = 16;

    static final int DATA_LENGTH = 24;

    private static final int SESSION = 4;
    private static final int STAMP = 8;
    private static final int ACK = 12;
    private static final int SEQUENCE = 16;
    private static final int CREDIT = 20;

    private LinkHeader() {}

    static int version(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_BYTE, offset) & 0xFF;
    }

    static int type(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_BYTE, offset + 1) & 0xFF;
    }

    static int datagramLength(MemorySegment buffer, long offset) {
        return buffer.get(INT, offset) & 0xFFFF;
    }

    static int session(MemorySegment buffer, long offset) {
        return buffer.get(INT, offset + SESSION);
    }

    /** Counts every datagram of a session, repeats included, so it tells the order of sending. */
    static int stamp(MemorySegment buffer, long offset) {
        return buffer.get(INT, offset + STAMP);
    }

    /** The first sequence number that the sender of this datagram lacks. */
    static int ack(MemorySegment buffer, long offset) {
        return buffer.get(INT, offset + ACK);
    }

    static int sequence(MemorySegment buffer, long offset) {
        return buffer.get(INT, offset + SEQUENCE);
    }

    static int creditLane(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_BYTE, offset + CREDIT) & 0xF;
    }

    static int creditLimit(MemorySegment buffer, long offset) {
        return buffer.get(INT, offset + CREDIT) & SendCredits.LIMIT_MASK;
    }

    static boolean isWellFormed(MemorySegment buffer, long offset, int length) {
        return switch (type(buffer, offset)) {
            case DATA -> length > DATA_LENGTH;
            case STATUS -> length >= StatusDatagram.MIN_LENGTH;
            case HELLO -> HelloDatagram.isWellFormed(buffer, offset, length);
            case PROBE -> length >= PathProbe.MIN_LENGTH;
            case CLOSE -> true;
            default -> false;
        };
    }

    static void writeStart(MemorySegment buffer, long offset, int type, int datagramLength) {
        buffer.set(INT, offset, VERSION << 24 | type << 16 | datagramLength);
    }

    static void writeSession(MemorySegment buffer, long offset, int session, int stamp, int ack) {
        buffer.set(INT, offset + SESSION, session);
        buffer.set(INT, offset + STAMP, stamp);
        buffer.set(INT, offset + ACK, ack);
    }

    static void writeData(MemorySegment buffer, long offset, int sequence, int lane, int limit) {
        buffer.set(INT, offset + SEQUENCE, sequence);
        buffer.set(INT, offset + CREDIT, lane << 24 | limit);
    }
}
