package io.ubswitch.wire.transport;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Layout;
import io.ubswitch.wire.layout.Notation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The selective acknowledgement header (section 6.2.3). Entry i of its bitmap stands for the RTPH's
 * PSN plus i. The specification leaves the order of entries open: entry 0 is the low bit of the
 * first byte.
 */
public final class Saetph {
    public static final int BITMAP_OFFSET = 4;
    public static final int MIN_LENGTH = BITMAP_OFFSET + Long.BYTES;
    public static final int MAX_BITMAP_SIZE = 4;

    private static final BitField BITMAP_SIZE = BitField.of("bitmap_size", 5, 3);
    private static final BitField MAX_RCV_PSN = BitField.of("max_rcv_psn", 8, 24);

    public static final Layout LAYOUT =
            Layout.of(
                    "saetph",
                    MIN_LENGTH,
                    BITMAP_SIZE,
                    MAX_RCV_PSN,
                    new ByteField("bitmap", BITMAP_OFFSET, ByteField.REST, Notation.BYTES));

    private Saetph() {}

    /** The bitmap has 64 entries times two to this power. */
    public static int bitmapSize(MemorySegment buffer, long offset) {
        return BITMAP_SIZE.get(buffer, offset);
    }

    public static void setBitmapSize(MemorySegment buffer, long offset, int value) {
        BITMAP_SIZE.set(buffer, offset, value);
    }

    public static int maxRcvPsn(MemorySegment buffer, long offset) {
        return MAX_RCV_PSN.get(buffer, offset);
    }

    public static void setMaxRcvPsn(MemorySegment buffer, long offset, int value) {
        MAX_RCV_PSN.set(buffer, offset, value);
    }

    /** The bytes of the whole header, or -1 if BitMapSize is reserved. */
    public static int length(MemorySegment buffer, long offset) {
        int size = bitmapSize(buffer, offset);
        return size > MAX_BITMAP_SIZE ? -1 : BITMAP_OFFSET + (Long.BYTES << size);
    }

    public static boolean entry(MemorySegment buffer, long offset, int index) {
        return (buffer.get(ValueLayout.JAVA_BYTE, byteOf(offset, index)) & maskOf(index)) != 0;
    }

    public static void setEntry(MemorySegment buffer, long offset, int index, boolean value) {
        long at = byteOf(offset, index);
        int others = buffer.get(ValueLayout.JAVA_BYTE, at) & ~maskOf(index);
        buffer.set(ValueLayout.JAVA_BYTE, at, (byte) (value ? others | maskOf(index) : others));
    }

    /** Writes the whole header with every entry clear. */
    public static void write(MemorySegment buffer, long offset, int bitmapSize, int maxRcvPsn) {
        buffer.set(
                BigEndian.INT,
                offset,
                BITMAP_SIZE.inInt(bitmapSize) | MAX_RCV_PSN.inInt(maxRcvPsn));
        for (long at = 0; at < Long.BYTES << bitmapSize; at += Long.BYTES) {
            buffer.set(BigEndian.LONG, offset + BITMAP_OFFSET + at, 0);
        }
    }

    private static long byteOf(long offset, int index) {
        return offset + BITMAP_OFFSET + index / Byte.SIZE;
    }

    private static int maskOf(int index) {
        return 1 << (index % Byte.SIZE);
    }
}
