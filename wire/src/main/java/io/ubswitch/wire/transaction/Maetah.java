package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The memory access header in its full form (section 7.2.3). */
public final class Maetah {
    public static final int LENGTH = 16;

    private static final BitField ADDRESS = BitField.hex("address", 0, 64);
    private static final BitField TOKEN_ID = BitField.hex("token_id", 68, 20);
    private static final BitField LENGTH_FIELD = BitField.of("length", 96, 32);

    public static final Layout LAYOUT =
            Layout.of("maetah", LENGTH, ADDRESS, TOKEN_ID, LENGTH_FIELD);

    private Maetah() {}

    /** The first byte that this packet touches. */
    public static long address(MemorySegment buffer, long offset) {
        return ADDRESS.getLong(buffer, offset);
    }

    public static void setAddress(MemorySegment buffer, long offset, long value) {
        ADDRESS.setLong(buffer, offset, value);
    }

    public static int tokenId(MemorySegment buffer, long offset) {
        return TOKEN_ID.get(buffer, offset);
    }

    public static void setTokenId(MemorySegment buffer, long offset, int value) {
        TOKEN_ID.set(buffer, offset, value);
    }

    /** The bytes of the whole slice, or of an atomic's operand; unsigned. */
    public static int length(MemorySegment buffer, long offset) {
        return LENGTH_FIELD.get(buffer, offset);
    }

    public static void setLength(MemorySegment buffer, long offset, int value) {
        LENGTH_FIELD.set(buffer, offset, value);
    }

    public static void write(
            MemorySegment buffer, long offset, long address, int tokenId, int length) {
        setAddress(buffer, offset, address);
        buffer.set(
                BigEndian.LONG,
                offset + Long.BYTES,
                TOKEN_ID.inLong(tokenId) | LENGTH_FIELD.inLong(length));
    }
}
