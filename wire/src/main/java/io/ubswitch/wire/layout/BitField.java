package io.ubswitch.wire.layout;

import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * A big-endian field of up to 64 bits. Bit 0 is the top bit of the header's first byte, as in the
 * specification's figures. Setters keep the low {@code width} bits of a value.
 *
 * <p>The JIT trusts a record's components, so a field held in a static final costs one load, a
 * shift and a mask.
 *
 * @param codes the names of the field's values, if it has any
 * @param word the access that covers the field
 * @param wordStart where that access starts, in bytes from the header's first
 */
public record BitField(
        String name,
        int bit,
        int width,
        Notation notation,
        Map<Integer, String> codes,
        Word word,
        int wordStart)
        implements Field {

    public static BitField of(String name, int bit, int width) {
        return create(name, bit, width, Notation.DECIMAL, Map.of());
    }

    public static BitField hex(String name, int bit, int width) {
        return create(name, bit, width, Notation.HEX, Map.of());
    }

    public static BitField alignedAddress(String name, int bit, int width) {
        return create(name, bit, width, Notation.ALIGNED_ADDRESS, Map.of());
    }

    public static BitField ip(String name, int bit, int width) {
        return create(name, bit, width, Notation.IP_ADDRESS, Map.of());
    }

    public static BitField coded(String name, int bit, int width, Map<Integer, String> codes) {
        return create(name, bit, width, Notation.DECIMAL, codes);
    }

    private static BitField create(
            String name, int bit, int width, Notation notation, Map<Integer, String> codes) {
        int endByte = Math.ceilDiv(bit + width, Byte.SIZE);
        Word word = Word.holding(endByte - bit / Byte.SIZE);
        // A word wider than the field reaches backwards, so that it stays inside the header.
        return new BitField(
                name, bit, width, notation, codes, word, Math.max(0, endByte - word.bytes()));
    }

    public int get(MemorySegment buffer, long offset) {
        return (int) getLong(buffer, offset);
    }

    public boolean isSet(MemorySegment buffer, long offset) {
        return getLong(buffer, offset) != 0;
    }

    public long getLong(MemorySegment buffer, long offset) {
        return (word.load(buffer, offset + wordStart) >>> shift()) & mask();
    }

    public void set(MemorySegment buffer, long offset, int value) {
        setLong(buffer, offset, value);
    }

    public void set(MemorySegment buffer, long offset, boolean value) {
        setLong(buffer, offset, value ? 1 : 0);
    }

    public void setLong(MemorySegment buffer, long offset, long value) {
        long at = offset + wordStart;
        long others =
                width == word.bytes() * Byte.SIZE
                        ? 0
                        : word.load(buffer, at) & ~(mask() << shift());
        word.store(buffer, at, others | (value & mask()) << shift());
    }

    /** The value at its place in the header's 16-bit word that holds the field. */
    public int inShort(int value) {
        return (int) place(value, Short.SIZE);
    }

    /** The value at its place in the header's 32-bit word that holds the field. */
    public int inInt(int value) {
        return (int) place(value, Integer.SIZE);
    }

    /** The value at its place in the header's 64-bit word that holds the field. */
    public long inLong(long value) {
        return place(value, Long.SIZE);
    }

    /** The field's value, given the header's 16-bit word that holds it. */
    public int fromShort(int bits) {
        return (bits >>> bitsBelow(Short.SIZE)) & (int) mask();
    }

    /** The field's value, given the header's 64-bit word that holds it. */
    public int fromLong(long bits) {
        return (int) (bits >>> bitsBelow(Long.SIZE) & mask());
    }

    private long place(long value, int wordBits) {
        return (value & mask()) << bitsBelow(wordBits);
    }

    private int bitsBelow(int wordBits) {
        return -(bit + width) & (wordBits - 1);
    }

    private int shift() {
        return (wordStart + word.bytes()) * Byte.SIZE - bit - width;
    }

    private long mask() {
        return -1L >>> (Long.SIZE - width);
    }
}
