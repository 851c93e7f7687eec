package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The IPv4 header (RFC 791). {@link #LENGTH} is its size without options. */
public final class Ipv4 {
    public static final int LENGTH = 20;
    public static final int FLAG_DONT_FRAGMENT = 0b010;
    public static final int FLAG_MORE_FRAGMENTS = 0b001;

    private static final BitField VERSION = BitField.of("version", 0, 4);
    private static final BitField IHL = BitField.of("ihl", 4, 4);
    private static final BitField TOS = BitField.hex("tos", 8, 8);
    private static final BitField TOTAL_LENGTH = BitField.of("total_length", 16, 16);
    private static final BitField IDENTIFICATION = BitField.of("identification", 32, 16);
    private static final BitField FLAGS = BitField.of("flags", 48, 3);
    private static final BitField FRAGMENT_OFFSET = BitField.of("fragment_offset", 51, 13);
    private static final BitField TTL = BitField.of("ttl", 64, 8);
    private static final BitField PROTOCOL_FIELD = BitField.of("protocol", 72, 8);
    private static final BitField CHECKSUM = BitField.hex("checksum", 80, 16);
    private static final BitField SOURCE = BitField.ip("source", 96, 32);
    private static final BitField DESTINATION = BitField.ip("destination", 128, 32);

    public static final Layout LAYOUT =
            Layout.of(
                    "ipv4",
                    LENGTH,
                    VERSION,
                    IHL,
                    TOS,
                    TOTAL_LENGTH,
                    IDENTIFICATION,
                    FLAGS,
                    FRAGMENT_OFFSET,
                    TTL,
                    PROTOCOL_FIELD,
                    CHECKSUM,
                    SOURCE,
                    DESTINATION);

    private Ipv4() {}

    public static int version(MemorySegment buffer, long offset) {
        return VERSION.get(buffer, offset);
    }

    public static void setVersion(MemorySegment buffer, long offset, int value) {
        VERSION.set(buffer, offset, value);
    }

    public static int ihl(MemorySegment buffer, long offset) {
        return IHL.get(buffer, offset);
    }

    public static void setIhl(MemorySegment buffer, long offset, int value) {
        IHL.set(buffer, offset, value);
    }

    public static int tos(MemorySegment buffer, long offset) {
        return TOS.get(buffer, offset);
    }

    public static void setTos(MemorySegment buffer, long offset, int value) {
        TOS.set(buffer, offset, value);
    }

    public static int totalLength(MemorySegment buffer, long offset) {
        return TOTAL_LENGTH.get(buffer, offset);
    }

    public static void setTotalLength(MemorySegment buffer, long offset, int value) {
        TOTAL_LENGTH.set(buffer, offset, value);
    }

    public static int identification(MemorySegment buffer, long offset) {
        return IDENTIFICATION.get(buffer, offset);
    }

    public static void setIdentification(MemorySegment buffer, long offset, int value) {
        IDENTIFICATION.set(buffer, offset, value);
    }

    public static int flags(MemorySegment buffer, long offset) {
        return FLAGS.get(buffer, offset);
    }

    public static void setFlags(MemorySegment buffer, long offset, int value) {
        FLAGS.set(buffer, offset, value);
    }

    public static int fragmentOffset(MemorySegment buffer, long offset) {
        return FRAGMENT_OFFSET.get(buffer, offset);
    }

    public static void setFragmentOffset(MemorySegment buffer, long offset, int value) {
        FRAGMENT_OFFSET.set(buffer, offset, value);
    }

    public static int ttl(MemorySegment buffer, long offset) {
        return TTL.get(buffer, offset);
    }

    public static void setTtl(MemorySegment buffer, long offset, int value) {
        TTL.set(buffer, offset, value);
    }

    public static int protocol(MemorySegment buffer, long offset) {
        return PROTOCOL_FIELD.get(buffer, offset);
    }

    public static void setProtocol(MemorySegment buffer, long offset, int value) {
        PROTOCOL_FIELD.set(buffer, offset, value);
    }

    public static int checksum(MemorySegment buffer, long offset) {
        return CHECKSUM.get(buffer, offset);
    }

    public static void setChecksum(MemorySegment buffer, long offset, int value) {
        CHECKSUM.set(buffer, offset, value);
    }

    public static int source(MemorySegment buffer, long offset) {
        return SOURCE.get(buffer, offset);
    }

    public static void setSource(MemorySegment buffer, long offset, int value) {
        SOURCE.set(buffer, offset, value);
    }

    public static int destination(MemorySegment buffer, long offset) {
        return DESTINATION.get(buffer, offset);
    }

    public static void setDestination(MemorySegment buffer, long offset, int value) {
        DESTINATION.set(buffer, offset, value);
    }

    /** In bytes, options included. */
    public static int headerLength(MemorySegment buffer, long offset) {
        return ihl(buffer, offset) * Integer.BYTES;
    }

    /** Whether this is any fragment of a larger packet, the first included. */
    public static boolean isFragment(MemorySegment buffer, long offset) {
        return (flags(buffer, offset) & FLAG_MORE_FRAGMENTS) != 0
                || fragmentOffset(buffer, offset) != 0;
    }

    /** Lowers a TTL that is above zero, and updates the checksum as in RFC 1624. */
    public static void decrementTtl(MemorySegment buffer, long offset) {
        setTtl(buffer, offset, ttl(buffer, offset) - 1);
        int sum = (~checksum(buffer, offset) & 0xFFFF) + (~TTL.inShort(1) & 0xFFFF);
        setChecksum(buffer, offset, ~fold(sum));
    }

    /** Sets the ToS and updates the checksum as in RFC 1624, so that a wrong one stays wrong. */
    public static void changeTos(MemorySegment buffer, long offset, int value) {
        int sum = (~checksum(buffer, offset) & 0xFFFF) + (~tos(buffer, offset) & 0xFFFF) + value;
        setTos(buffer, offset, value);
        setChecksum(buffer, offset, ~fold(fold(sum)));
    }

    /** Computes the header checksum afresh. */
    public static void seal(MemorySegment buffer, long offset) {
        setChecksum(buffer, offset, 0);
        int sum = 0;
        for (int at = 0; at < headerLength(buffer, offset); at += Short.BYTES) {
            sum += Short.toUnsignedInt(buffer.get(BigEndian.SHORT, offset + at));
        }
        setChecksum(buffer, offset, ~fold(fold(sum)));
    }

    private static int fold(int sum) {
        return (sum & 0xFFFF) + (sum >>> Short.SIZE);
    }
}
