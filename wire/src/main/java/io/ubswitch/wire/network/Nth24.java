package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The network header with 24-bit addresses, for CFG 7 (section 5.2.2). */
public final class Nth24 {
    public static final int LENGTH = 10;
    public static final int CCI_OFFSET = 6;
    public static final int LBF_OFFSET = 8;
    public static final int NLP_CTPH = 0;
    public static final int NLP_RTPH = 2;

    private static final BitField SCNA = BitField.hex("scna", 0, 24);
    private static final BitField DCNA = BitField.hex("dcna", 24, 24);
    private static final BitField CCI = BitField.hex("cci", 48, 16);
    private static final BitField LBF = BitField.of("lbf", 64, 8);
    private static final BitField SL = BitField.of("sl", 72, 4);
    private static final BitField NLP =
            BitField.coded("nlp", 77, 3, Map.of(NLP_CTPH, "CTPH", NLP_RTPH, "RTPH"));

    public static final Layout LAYOUT = Layout.of("nth24", LENGTH, SCNA, DCNA, CCI, LBF, SL, NLP);

    private Nth24() {}

    public static int scna(MemorySegment buffer, long offset) {
        return SCNA.get(buffer, offset);
    }

    public static void setScna(MemorySegment buffer, long offset, int value) {
        SCNA.set(buffer, offset, value);
    }

    public static int dcna(MemorySegment buffer, long offset) {
        return DCNA.get(buffer, offset);
    }

    public static void setDcna(MemorySegment buffer, long offset, int value) {
        DCNA.set(buffer, offset, value);
    }

    public static int cci(MemorySegment buffer, long offset) {
        return CCI.get(buffer, offset);
    }

    public static void setCci(MemorySegment buffer, long offset, int value) {
        CCI.set(buffer, offset, value);
    }

    public static int lbf(MemorySegment buffer, long offset) {
        return LBF.get(buffer, offset);
    }

    public static void setLbf(MemorySegment buffer, long offset, int value) {
        LBF.set(buffer, offset, value);
    }

    public static int sl(MemorySegment buffer, long offset) {
        return SL.get(buffer, offset);
    }

    public static void setSl(MemorySegment buffer, long offset, int value) {
        SL.set(buffer, offset, value);
    }

    public static int nlp(MemorySegment buffer, long offset) {
        return NLP.get(buffer, offset);
    }

    public static void setNlp(MemorySegment buffer, long offset, int value) {
        NLP.set(buffer, offset, value);
    }

    public static void write(
            MemorySegment buffer,
            long offset,
            int scna,
            int dcna,
            int cci,
            int lbf,
            int sl,
            int nlp) {
        buffer.set(BigEndian.LONG, offset, SCNA.inLong(scna) | DCNA.inLong(dcna) | CCI.inLong(cci));
        buffer.set(
                BigEndian.SHORT,
                offset + LBF_OFFSET,
                (short) (LBF.inShort(lbf) | SL.inShort(sl) | NLP.inShort(nlp)));
    }
}
