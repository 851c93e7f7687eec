package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The message target header, which names the receive queue (section 7.2). */
public final class Mtetah {
    public static final int LENGTH = 4;
    public static final int TC_TYPE_QUEUE = 0;
    public static final int TC_TYPE_GROUP = 2;

    private static final BitField HINT = BitField.of("hint", 0, 8);
    private static final BitField TGT_TC_TYPE = BitField.of("tgt_tc_type", 10, 2);
    private static final BitField TGT_TC_ID = BitField.hex("tgt_tc_id", 12, 20);

    public static final Layout LAYOUT = Layout.of("mtetah", LENGTH, HINT, TGT_TC_TYPE, TGT_TC_ID);

    private Mtetah() {}

    /** Spreads load within a group. */
    public static int hint(MemorySegment buffer, long offset) {
        return HINT.get(buffer, offset);
    }

    public static void setHint(MemorySegment buffer, long offset, int value) {
        HINT.set(buffer, offset, value);
    }

    public static int tgtTcType(MemorySegment buffer, long offset) {
        return TGT_TC_TYPE.get(buffer, offset);
    }

    public static void setTgtTcType(MemorySegment buffer, long offset, int value) {
        TGT_TC_TYPE.set(buffer, offset, value);
    }

    public static int tgtTcId(MemorySegment buffer, long offset) {
        return TGT_TC_ID.get(buffer, offset);
    }

    public static void setTgtTcId(MemorySegment buffer, long offset, int value) {
        TGT_TC_ID.set(buffer, offset, value);
    }

    public static void write(
            MemorySegment buffer, long offset, int hint, int tgtTcType, int tgtTcId) {
        buffer.set(
                BigEndian.INT,
                offset,
                HINT.inInt(hint) | TGT_TC_TYPE.inInt(tgtTcType) | TGT_TC_ID.inInt(tgtTcId));
    }
}
