package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Layout;
import io.ubswitch.wire.layout.Notation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The control block that returns credits and acknowledges flits (section 4.3.3.5). */
public final class CrdAck {
    public static final int LENGTH = 40;
    public static final int CRD_NUM_OFFSET = 6;
    private static final int CRD_NUM_LENGTH = 12;
    private static final int LANES = 16;
    private static final int COUNT_BITS = 6;

    private static final BitField SD = BitField.of("sd", 24, 1);
    private static final BitField T = BitField.of("t", 31, 1);
    private static final BitField ACK_NUM = BitField.of("ack_num", 32, 16);

    private static final ByteField CRD_NUM =
            new ByteField("crd_num", CRD_NUM_OFFSET, CRD_NUM_LENGTH, Notation.BYTES);
    private static final List<BitField> COUNTS = counts();
    private static final BitField BCRC = BitField.hex("bcrc", 288, 32);

    public static final Layout LAYOUT = Layout.of("crd_ack", LENGTH, SD, T, ACK_NUM, CRD_NUM, BCRC);
    public static final Layout CRD_NUM_LAYOUT =
            new Layout("crd_num", CRD_NUM_LENGTH, List.copyOf(COUNTS));

    private CrdAck() {}

    /** Whether this block ends the initial grant. */
    public static boolean sd(MemorySegment buffer, long offset) {
        return SD.isSet(buffer, offset);
    }

    public static void setSd(MemorySegment buffer, long offset, boolean value) {
        SD.set(buffer, offset, value);
    }

    /** Whether this block is part of the initial grant. */
    public static boolean t(MemorySegment buffer, long offset) {
        return T.isSet(buffer, offset);
    }

    public static void setT(MemorySegment buffer, long offset, boolean value) {
        T.set(buffer, offset, value);
    }

    public static int ackNum(MemorySegment buffer, long offset) {
        return ACK_NUM.get(buffer, offset);
    }

    public static void setAckNum(MemorySegment buffer, long offset, int value) {
        ACK_NUM.set(buffer, offset, value);
    }

    /** The control credit grains returned to a lane, 0 to 63. */
    public static int crdNum(MemorySegment buffer, long offset, int vl) {
        return COUNTS.get(vl).get(buffer, offset + CRD_NUM_OFFSET);
    }

    public static void setCrdNum(MemorySegment buffer, long offset, int vl, int value) {
        COUNTS.get(vl).set(buffer, offset + CRD_NUM_OFFSET, value);
    }

    /** VL 15 comes first on the wire. */
    private static List<BitField> counts() {
        List<BitField> counts = new ArrayList<>();
        for (int vl = 0; vl < LANES; vl++) {
            counts.add(BitField.of("vl" + vl, (LANES - 1 - vl) * COUNT_BITS, COUNT_BITS));
        }
        return List.copyOf(counts);
    }
}
