package io.ubswitch.endpoint.loadstore;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Integers of 1, 2, 4 or 8 bytes, in the byte order of the fabric's atomics. */
final class LittleEndian {
    private static final ValueLayout.OfShort SHORT =
            ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private LittleEndian() {}

    /** Extends the sign. */
    static long get(MemorySegment memory, long offset, int size) {
        return switch (size) {
            case Byte.BYTES -> memory.get(ValueLayout.JAVA_BYTE, offset);
            case Short.BYTES -> memory.get(SHORT, offset);
            case Integer.BYTES -> memory.get(INT, offset);
            default -> memory.get(LONG, offset);
        };
    }

    static void set(MemorySegment memory, long offset, int size, long value) {
        switch (size) {
            case Byte.BYTES -> memory.set(ValueLayout.JAVA_BYTE, offset, (byte) value);
            case Short.BYTES -> memory.set(SHORT, offset, (short) value);
            case Integer.BYTES -> memory.set(INT, offset, (int) value);
            default -> memory.set(LONG, offset, value);
        }
    }
}
