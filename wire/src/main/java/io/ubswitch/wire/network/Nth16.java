package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The network header with 16-bit addresses, for CFG 6 and 9 (section 5.2.1). */
public final class Nth16 {
    public static final int LENGTH = 8;
    public static final int CCI_OFFSET = 4;
    public static final int LBF_OFFSET = 6;

    /** The NLP of CFG 6 ahead of a CTPH. */
    public static final int NLP_CTPH = 0;

    /** The NLP of CFG 6 ahead of a 16-bit UPIH and a scan header. */
    public static final int NLP_ENUMERATION = 1;

    /** The only NLP of CFG 9. */
    public static final int NLP_TAH = 0;

    private static final BitField SCNA = BitField.hex("scna", 0, 16);
    private static final BitField DCNA = BitField.hex("dcna", 16, 16);
    private static final BitField CCI = BitField.hex("cci", 32, 16);
    private static final BitField LBF = BitField.of("lbf", 48, 8);
    private static final BitField SL = BitField.of("sl", 56, 4);
    private static final BitField MGMT = BitField.of("mgmt", 60, 1);
    private static final BitField NLP = BitField.of("nlp", 61, 3);

    public static final Layout LAYOUT =
            Layout.of("nth16", LENGTH, SCNA, DCNA, CCI, LBF, SL, MGMT, NLP);

    private Nth16() {}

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

    /** Whether the packet comes from the fabric manager. */
    public static boolean mgmt(MemorySegment buffer, long offset) {
        return MGMT.isSet(buffer, offset);
    }

    public static void setMgmt(MemorySegment buffer, long offset, boolean value) {
        MGMT.set(buffer, offset, value);
    }

    public static int nlp(MemorySegment buffer, long offset) {
        return NLP.get(buffer, offset);
    }

    public static void setNlp(MemorySegment buffer, long offset, int value) {
        NLP.set(buffer, offset, value);
    }

    /** Writes the whole header with Mgmt clear. */
    public static void write(
            MemorySegment buffer,
            long offset,
            int scna,
            int dcna,
            int cci,
            int lbf,
            int sl,
            int nlp) {
        buffer.set(
                BigEndian.LONG,
                offset,
                SCNA.inLong(scna)
                        | DCNA.inLong(dcna)
                        | CCI.inLong(cci)
                        | LBF.inLong(lbf)
                        | SL.inLong(sl)
                        | NLP.inLong(nlp));
    }
}
