package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The control block that carries one word of data in each of its flits (section 4.3.3.6). A
 * neighbour advertisement is the sender's port index, then its GUID from the lowest word up
 * (section 10.4.4).
 */
public final class ParamExchg {
    public static final int ADVERTISEMENT_LENGTH = 5 * Plength.FLIT_BYTES;

    private static final int MAX_FLITS = 32;
    private static final int DATA_BYTE = 8;
    private static final List<BitField> DATA = words();

    public static final Layout LAYOUT =
            new Layout("param_exchg", Plength.FLIT_BYTES, List.copyOf(DATA));

    private ParamExchg() {}

    public static int data(MemorySegment buffer, long offset, int flit) {
        return DATA.get(flit).get(buffer, offset);
    }

    public static void setData(MemorySegment buffer, long offset, int flit, int value) {
        DATA.get(flit).set(buffer, offset, value);
    }

    public static int portIndex(MemorySegment buffer, long offset) {
        return data(buffer, offset, 0) & 0xFFFF;
    }

    public static long guidHigh(MemorySegment buffer, long offset) {
        return pair(buffer, offset, 3);
    }

    public static long guidLow(MemorySegment buffer, long offset) {
        return pair(buffer, offset, 1);
    }

    /** Writes a whole, sealed neighbour advertisement. */
    public static void writeAdvertisement(
            MemorySegment buffer, long offset, int portIndex, long guidHigh, long guidLow) {
        Lch.startBlock(buffer, offset, Lch.PARAM_EXCHG, ADVERTISEMENT_LENGTH);
        setData(buffer, offset, 0, portIndex & 0xFFFF);
        setPair(buffer, offset, 1, guidLow);
        setPair(buffer, offset, 3, guidHigh);
        Bcrc.seal(buffer, offset, ADVERTISEMENT_LENGTH);
    }

    private static long pair(MemorySegment buffer, long offset, int flit) {
        return (long) data(buffer, offset, flit + 1) << Integer.SIZE
                | Integer.toUnsignedLong(data(buffer, offset, flit));
    }

    private static void setPair(MemorySegment buffer, long offset, int flit, long value) {
        setData(buffer, offset, flit, (int) value);
        setData(buffer, offset, flit + 1, (int) (value >>> Integer.SIZE));
    }

    private static List<BitField> words() {
        List<BitField> words = new ArrayList<>();
        for (int flit = 0; flit < MAX_FLITS; flit++) {
            words.add(
                    BitField.hex(
                            "data" + flit,
                            (flit * Plength.FLIT_BYTES + DATA_BYTE) * Byte.SIZE,
                            Integer.SIZE));
        }
        return List.copyOf(words);
    }
}
