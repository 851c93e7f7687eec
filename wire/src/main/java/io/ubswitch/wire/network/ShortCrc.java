package io.ubswitch.wire.network;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * CRC-32 by tables, eight bytes at a step. The JDK's is faster for long input, but spends the time
 * of about a hundred bytes in starting and ending.
 */
final class ShortCrc {
    private static final int POLYNOMIAL = 0xEDB8_8320;
    private static final ValueLayout.OfLong LONG =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** Entry 256 n + b is what the byte b adds when n more bytes follow it. */
    private static final int[] TABLE = new int[Long.BYTES << Byte.SIZE];

    static {
        for (int entry = 0; entry < TABLE.length; entry++) {
            int crc = entry < 256 ? entry : TABLE[entry - 256];
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                crc = crc >>> 1 ^ (-(crc & 1) & POLYNOMIAL);
            }
            TABLE[entry] = crc;
        }
    }

    private ShortCrc() {}

    /**
     * The CRC of eight bytes or more, in which some bits count as ones.
     *
     * @param firstOnes those bits among the first eight bytes, with the first byte lowest
     * @param nextOnes the same for the next eight
     */
    static int of(MemorySegment buffer, long start, int length, long firstOnes, long nextOnes) {
        long end = start + length;
        long at = start + Long.BYTES;
        int crc = addLong(-1, buffer.get(LONG, start) | firstOnes);
        long ones = nextOnes;
        for (int words = length / Long.BYTES - 1; words > 0; words--, at += Long.BYTES) {
            crc = addLong(crc, buffer.get(LONG, at) | ones);
            ones = 0;
        }
        if (end - at >= Integer.BYTES) {
            crc = share(crc ^ (buffer.get(INT, at) | (int) ones), 0);
            ones >>>= Integer.SIZE;
            at += Integer.BYTES;
        }
        for (; at < end; at++, ones >>>= Byte.SIZE) {
            int next = buffer.get(ValueLayout.JAVA_BYTE, at) | (int) ones;
            crc = crc >>> Byte.SIZE ^ entry(crc ^ next, 0);
        }
        return ~crc;
    }

    private static int addLong(int crc, long bytes) {
        return share((int) (bytes >>> Integer.SIZE), 0) ^ share(crc ^ (int) bytes, Integer.BYTES);
    }

    /** What four bytes add when so many more follow them. */
    private static int share(int bytes, int following) {
        return (entry(bytes, following + 3) ^ entry(bytes >>> 8, following + 2))
                ^ (entry(bytes >>> 16, following + 1) ^ entry(bytes >>> 24, following));
    }

    private static int entry(int lowByte, int following) {
        return TABLE[(following << Byte.SIZE) + (lowByte & 0xFF)];
    }
}
