package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Layout;
import io.ubswitch.wire.layout.Notation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * The byte enables of a Write or Writeback, one bit per payload byte (section 7.2). BE[0] is the
 * low bit of the last byte, so the accessors need the header's length.
 */
public final class Beetah {
    public static final int MIN_LENGTH = 8;
    public static final int MAX_LENGTH = 128;

    public static final Layout LAYOUT =
            Layout.of("beetah", MIN_LENGTH, new ByteField("be", 0, ByteField.REST, Notation.BYTES));

    private Beetah() {}

    /**
     * The header's bytes for an access of so many, or -1 unless that is a power of two from 64 on.
     * No field gives the size, so it follows from the MAETAH.
     */
    public static int lengthFor(int accessBytes) {
        if (accessBytes < MIN_LENGTH * Byte.SIZE || Integer.bitCount(accessBytes) != 1) {
            return -1;
        }
        return Math.min(accessBytes / Byte.SIZE, MAX_LENGTH);
    }

    public static boolean be(MemorySegment buffer, long offset, int length, int index) {
        return (buffer.get(ValueLayout.JAVA_BYTE, byteOf(offset, length, index)) & maskOf(index))
                != 0;
    }

    public static void setBe(
            MemorySegment buffer, long offset, int length, int index, boolean value) {
        long at = byteOf(offset, length, index);
        int others = buffer.get(ValueLayout.JAVA_BYTE, at) & ~maskOf(index);
        buffer.set(ValueLayout.JAVA_BYTE, at, (byte) (value ? others | maskOf(index) : others));
    }

    private static long byteOf(long offset, int length, int index) {
        return offset + length - 1 - index / Byte.SIZE;
    }

    private static int maskOf(int index) {
        return 1 << (index % Byte.SIZE);
    }
}
