package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Layout;
import io.ubswitch.wire.layout.Notation;
import java.lang.foreign.MemorySegment;

/**
 * The source route of an enumeration packet (section 10.4.3.2): a list of ports to leave by and, in
 * a request, a list for the way back. The specification leaves the order of 4-bit ports open: the
 * high nibble comes first.
 */
public final class ScanHeader {
    public static final int MIN_LENGTH = 4;
    public static final int MAX_TYPE = 2;

    /** The zero bytes between the UPIH and this header. */
    public static final int LEADING_PAD = 2;

    private static final BitField R = BitField.of("r", 11, 1);
    private static final BitField TYPE = BitField.of("type", 12, 4);
    private static final BitField HOPS = BitField.of("hops", 16, 8);
    private static final BitField STEP = BitField.of("step", 24, 8);

    public static final Layout LAYOUT =
            Layout.of(
                    "scan",
                    MIN_LENGTH,
                    R,
                    TYPE,
                    HOPS,
                    STEP,
                    new ByteField("ports", MIN_LENGTH, ByteField.REST, Notation.BYTES));

    private ScanHeader() {}

    /** Whether a return list follows the forward list. */
    public static boolean r(MemorySegment buffer, long offset) {
        return R.isSet(buffer, offset);
    }

    public static void setR(MemorySegment buffer, long offset, boolean value) {
        R.set(buffer, offset, value);
    }

    /** A port takes 4 bits times two to this power. */
    public static int type(MemorySegment buffer, long offset) {
        return TYPE.get(buffer, offset);
    }

    public static void setType(MemorySegment buffer, long offset, int value) {
        TYPE.set(buffer, offset, value);
    }

    public static int hops(MemorySegment buffer, long offset) {
        return HOPS.get(buffer, offset);
    }

    public static void setHops(MemorySegment buffer, long offset, int value) {
        HOPS.set(buffer, offset, value);
    }

    public static int step(MemorySegment buffer, long offset) {
        return STEP.get(buffer, offset);
    }

    public static void setStep(MemorySegment buffer, long offset, int value) {
        STEP.set(buffer, offset, value);
    }

    /** The bytes of the whole header, or -1 if Type is reserved. */
    public static int length(MemorySegment buffer, long offset) {
        if (type(buffer, offset) > MAX_TYPE) {
            return -1;
        }
        return MIN_LENGTH + listLength(buffer, offset) * (r(buffer, offset) ? 2 : 1);
    }

    public static int forwardPort(MemorySegment buffer, long offset, int hop) {
        return port(buffer, offset + MIN_LENGTH, portBits(buffer, offset), hop);
    }

    public static void setForwardPort(MemorySegment buffer, long offset, int hop, int port) {
        setPort(buffer, offset + MIN_LENGTH, portBits(buffer, offset), hop, port);
    }

    public static int returnPort(MemorySegment buffer, long offset, int hop) {
        return port(buffer, returnList(buffer, offset), portBits(buffer, offset), hop);
    }

    public static void setReturnPort(MemorySegment buffer, long offset, int hop, int port) {
        setPort(buffer, returnList(buffer, offset), portBits(buffer, offset), hop, port);
    }

    private static int portBits(MemorySegment buffer, long offset) {
        return 4 << type(buffer, offset);
    }

    private static int listLength(MemorySegment buffer, long offset) {
        return Math.ceilDiv(hops(buffer, offset) * portBits(buffer, offset), Integer.SIZE)
                * Integer.BYTES;
    }

    private static long returnList(MemorySegment buffer, long offset) {
        return offset + MIN_LENGTH + listLength(buffer, offset);
    }

    private static int port(MemorySegment buffer, long list, int bits, int hop) {
        return (buffer.get(BigEndian.INT, wordOf(list, bits, hop)) >>> shiftOf(bits, hop))
                & ((1 << bits) - 1);
    }

    private static void setPort(MemorySegment buffer, long list, int bits, int hop, int port) {
        long at = wordOf(list, bits, hop);
        int mask = ((1 << bits) - 1) << shiftOf(bits, hop);
        buffer.set(
                BigEndian.INT,
                at,
                (buffer.get(BigEndian.INT, at) & ~mask) | ((port << shiftOf(bits, hop)) & mask));
    }

    private static long wordOf(long list, int bits, int hop) {
        return list + (long) (hop * bits / Integer.SIZE) * Integer.BYTES;
    }

    private static int shiftOf(int bits, int hop) {
        return Integer.SIZE - bits - (hop * bits) % Integer.SIZE;
    }
}
