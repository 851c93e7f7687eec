package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The memory access header in its compact form (section 7.2.3). */
public final class CompactMaetah {
    public static final int LENGTH = 12;
    private static final int UNIT_SHIFT = 6;

    private static final BitField ADDRESS = BitField.alignedAddress("address", 0, 58);
    private static final BitField AFFINITY_HINT = BitField.of("affinity_hint", 58, 2);
    private static final BitField SO = BitField.of("so", 60, 1);
    private static final BitField LENGTH_FIELD = BitField.of("length", 61, 3);
    private static final BitField TOKEN_ID = BitField.hex("token_id", 76, 20);

    public static final Layout LAYOUT =
            Layout.of("maetah_compact", LENGTH, ADDRESS, AFFINITY_HINT, SO, LENGTH_FIELD, TOKEN_ID);

    private CompactMaetah() {}

    public static int affinityHint(MemorySegment buffer, long offset) {
        return AFFINITY_HINT.get(buffer, offset);
    }

    public static void setAffinityHint(MemorySegment buffer, long offset, int value) {
        AFFINITY_HINT.set(buffer, offset, value);
    }

    /** Whether the order is SO rather than RO. */
    public static boolean so(MemorySegment buffer, long offset) {
        return SO.isSet(buffer, offset);
    }

    public static void setSo(MemorySegment buffer, long offset, boolean value) {
        SO.set(buffer, offset, value);
    }

    /** The code of {@link #lengthBytes}. */
    public static int length(MemorySegment buffer, long offset) {
        return LENGTH_FIELD.get(buffer, offset);
    }

    public static void setLength(MemorySegment buffer, long offset, int value) {
        LENGTH_FIELD.set(buffer, offset, value);
    }

    public static int tokenId(MemorySegment buffer, long offset) {
        return TOKEN_ID.get(buffer, offset);
    }

    public static void setTokenId(MemorySegment buffer, long offset, int value) {
        TOKEN_ID.set(buffer, offset, value);
    }

    /** The byte address, a multiple of 64. */
    public static long address(MemorySegment buffer, long offset) {
        return ADDRESS.getLong(buffer, offset) << UNIT_SHIFT;
    }

    public static void setAddress(MemorySegment buffer, long offset, long value) {
        ADDRESS.setLong(buffer, offset, value >>> UNIT_SHIFT);
    }

    public static int lengthBytes(MemorySegment buffer, long offset) {
        return 1 << (UNIT_SHIFT + length(buffer, offset));
    }

    /** Writes the whole header, given the code of the length, with no affinity hint. */
    public static void write(
            MemorySegment buffer, long offset, long address, boolean so, int length, int tokenId) {
        buffer.set(
                BigEndian.LONG,
                offset,
                ADDRESS.inLong(address >>> UNIT_SHIFT)
                        | SO.inLong(so ? 1 : 0)
                        | LENGTH_FIELD.inLong(length));
        buffer.set(BigEndian.INT, offset + Long.BYTES, TOKEN_ID.inInt(tokenId));
    }
}
