package io.ubswitch.wire.transport;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The congestion header of a CNP (section 6.2.2). */
public final class CetphCnp {
    public static final int LENGTH = 16;
    public static final int ECN_NONE = 0;
    public static final int ECN_MINOR = 1;
    public static final int ECN_SEVERE = 3;

    private static final BitField ECN =
            BitField.coded(
                    "ecn",
                    0,
                    2,
                    Map.of(ECN_NONE, "none", ECN_MINOR, "minor", ECN_SEVERE, "severe"));
    private static final BitField LOC = BitField.of("loc", 2, 1);

    public static final Layout LAYOUT = Layout.of("cetph_cnp", LENGTH, ECN, LOC);

    private CetphCnp() {}

    public static int ecn(MemorySegment buffer, long offset) {
        return ECN.get(buffer, offset);
    }

    public static void setEcn(MemorySegment buffer, long offset, int value) {
        ECN.set(buffer, offset, value);
    }

    public static boolean loc(MemorySegment buffer, long offset) {
        return LOC.isSet(buffer, offset);
    }

    public static void setLoc(MemorySegment buffer, long offset, boolean value) {
        LOC.set(buffer, offset, value);
    }

    public static void write(MemorySegment buffer, long offset, int ecn, boolean loc) {
        buffer.set(BigEndian.LONG, offset, ECN.inLong(ecn) | LOC.inLong(loc ? 1 : 0));
        buffer.set(BigEndian.LONG, offset + Long.BYTES, 0);
    }
}
