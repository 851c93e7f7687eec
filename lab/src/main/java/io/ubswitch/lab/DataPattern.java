package io.ubswitch.lab;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Test data that the receiver can check without a copy. No two 8-byte words are alike, at any
 * position of any pass, so data that is misplaced or left from another pass is caught.
 *
 * @param pass 0 to 2^24 - 1; a pass holds 8 TiB
 */
public record DataPattern(int pass) {
    private static final ValueLayout.OfLong WORD =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int PASS_SHIFT = 40;

    /** Odd, so that multiplying by it loses nothing. */
    private static final long SCRAMBLER = 0x9E37_79B9_7F4A_7C15L;

    /**
     * Fills memory with a part of the pattern.
     *
     * @param position where in the pass that part begins; a multiple of 8
     */
    public void fill(MemorySegment memory, long position) {
        long wordBytes = memory.byteSize() & -Long.BYTES;
        for (long at = 0; at < wordBytes; at += Long.BYTES) {
            memory.set(WORD, at, wordAt(position + at));
        }
        for (long at = wordBytes; at < memory.byteSize(); at++) {
            memory.set(ValueLayout.JAVA_BYTE, at, byteAt(position + at));
        }
    }

    /** How many bytes differ from what {@link #fill} would have put there. */
    public long wrongBytes(MemorySegment memory, long position) {
        long wordBytes = memory.byteSize() & -Long.BYTES;
        long wrong = 0;
        for (long at = 0; at < wordBytes; at += Long.BYTES) {
            if (memory.get(WORD, at) != wordAt(position + at)) {
                wrong += wrongBytes(memory, position, at, at + Long.BYTES);
            }
        }
        return wrong + wrongBytes(memory, position, wordBytes, memory.byteSize());
    }

    private long wrongBytes(MemorySegment memory, long position, long from, long to) {
        long wrong = 0;
        for (long at = from; at < to; at++) {
            if (memory.get(ValueLayout.JAVA_BYTE, at) != byteAt(position + at)) {
                wrong++;
            }
        }
        return wrong;
    }

    private byte byteAt(long position) {
        return (byte) (wordAt(position) >>> (position % Long.BYTES * Byte.SIZE));
    }

    /** The shift carries the pass into the first byte, which is all that a short message has. */
    private long wordAt(long position) {
        long word = (((long) pass << PASS_SHIFT) + (position >>> 3) + 1) * SCRAMBLER;
        return word ^ word >>> PASS_SHIFT;
    }
}
