package io.ubswitch.wire.layout;

import java.lang.foreign.MemorySegment;

/**
 * A field of whole bytes that is too wide for a {@code long}.
 *
 * @param start the field's first byte, counted from the header's
 * @param length its size in bytes, or {@link #REST}
 */
public record ByteField(String name, int start, int length, Notation notation) implements Field {
    /** The length of a field that runs to the end of a header whose size varies. */
    public static final int REST = -1;

    /** The upper half of a 128-bit field. */
    public long high(MemorySegment buffer, long offset) {
        return buffer.get(BigEndian.LONG, offset + start);
    }

    /** The lower half of a 128-bit field. */
    public long low(MemorySegment buffer, long offset) {
        return buffer.get(BigEndian.LONG, offset + start + Long.BYTES);
    }

    public void set(MemorySegment buffer, long offset, long high, long low) {
        buffer.set(BigEndian.LONG, offset + start, high);
        buffer.set(BigEndian.LONG, offset + start + Long.BYTES, low);
    }
}
