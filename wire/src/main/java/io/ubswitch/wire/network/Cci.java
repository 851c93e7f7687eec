package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The congestion field of every network header, handled as a 16-bit value (section 5.3.5.1). */
public final class Cci {
    public static final int LENGTH = 2;

    public static final int MODE_CAQM = 0b000;
    public static final int MODE_FECN_RTT = 0b010;
    public static final int MODE_FECN = 0b100;

    // In rising severity, which is not the order of the numbers.
    public static final int FECN_UNMARKABLE = 0b00;
    public static final int FECN_NONE = 0b10;
    public static final int FECN_LIGHT = 0b01;
    public static final int FECN_SEVERE = 0b11;

    private static final BitField MODE =
            BitField.coded(
                    "mode",
                    0,
                    3,
                    Map.of(MODE_CAQM, "CAQM", MODE_FECN_RTT, "FECN_RTT", MODE_FECN, "FECN"));
    private static final BitField LOC = BitField.of("loc", 3, 1);
    private static final BitField ENABLE = BitField.of("enable", 5, 1);
    private static final BitField C = BitField.of("c", 6, 1);
    private static final BitField I = BitField.of("i", 7, 1);
    private static final BitField HINT = BitField.of("hint", 8, 8);
    private static final BitField TIMESTAMP = BitField.of("timestamp", 4, 10);
    private static final BitField FECN =
            BitField.coded(
                    "fecn",
                    14,
                    2,
                    Map.of(
                            FECN_UNMARKABLE,
                            "unmarkable",
                            FECN_NONE,
                            "none",
                            FECN_LIGHT,
                            "light",
                            FECN_SEVERE,
                            "severe"));

    public static final Layout CAQM_LAYOUT =
            Layout.of("cci_caqm", LENGTH, MODE, LOC, ENABLE, C, I, HINT);
    public static final Layout FECN_RTT_LAYOUT =
            Layout.of("cci_fecn_rtt", LENGTH, MODE, LOC, TIMESTAMP, FECN);
    public static final Layout FECN_LAYOUT = Layout.of("cci_fecn", LENGTH, MODE, LOC, FECN);

    private Cci() {}

    public static int read(MemorySegment buffer, long offset) {
        return Short.toUnsignedInt(buffer.get(BigEndian.SHORT, offset));
    }

    public static void write(MemorySegment buffer, long offset, int cci) {
        buffer.set(BigEndian.SHORT, offset, (short) cci);
    }

    public static int mode(int cci) {
        return MODE.fromShort(cci);
    }

    public static int withMode(int cci, int value) {
        return with(MODE, cci, value);
    }

    /** Whether the congestion is at the switch next to the receiver. */
    public static boolean loc(int cci) {
        return LOC.fromShort(cci) != 0;
    }

    public static int withLoc(int cci, boolean value) {
        return with(LOC, cci, value ? 1 : 0);
    }

    /** CAQM: whether switches may act on this packet. */
    public static boolean enable(int cci) {
        return ENABLE.fromShort(cci) != 0;
    }

    public static int withEnable(int cci, boolean value) {
        return with(ENABLE, cci, value ? 1 : 0);
    }

    /** CAQM: whether the packet met congestion. */
    public static boolean c(int cci) {
        return C.fromShort(cci) != 0;
    }

    public static int withC(int cci, boolean value) {
        return with(C, cci, value ? 1 : 0);
    }

    /** CAQM: whether the sender asks for, and so far gets, a larger window. */
    public static boolean i(int cci) {
        return I.fromShort(cci) != 0;
    }

    public static int withI(int cci, boolean value) {
        return with(I, cci, value ? 1 : 0);
    }

    /** CAQM: the increase asked for. */
    public static int hint(int cci) {
        return HINT.fromShort(cci);
    }

    public static int withHint(int cci, int value) {
        return with(HINT, cci, value);
    }

    /** FECN_RTT: in units of the sender's choosing. */
    public static int timestamp(int cci) {
        return TIMESTAMP.fromShort(cci);
    }

    public static int withTimestamp(int cci, int value) {
        return with(TIMESTAMP, cci, value);
    }

    public static int fecn(int cci) {
        return FECN.fromShort(cci);
    }

    public static int withFecn(int cci, int value) {
        return with(FECN, cci, value);
    }

    private static int with(BitField field, int cci, int value) {
        return (cci & ~field.inShort(-1)) | field.inShort(value);
    }
}
