package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The link control header, which starts every control block (section 4.3.3). */
public final class Lch {
    public static final int LENGTH = 4;

    public static final int NULL = 0x00;
    public static final int NO_OPERATION = 0x01;
    public static final int RETRY_IDLE = 0x10;
    public static final int RETRY_REQ = 0x11;
    public static final int RETRY_ACK = 0x12;
    public static final int CRD_ACK = 0x24;
    public static final int PARAM_EXCHG = 0x30;
    public static final int LANE_MANAGE = 0x41;
    public static final int BLOCK_MODE_CHG = 0x50;
    public static final int INIT = 0xC8;

    private static final int FIXED_PATTERN = 0b100000;
    private static final Map<Integer, String> TYPE_NAMES =
            Map.of(
                    NULL,
                    "Null",
                    NO_OPERATION,
                    "No_Operation",
                    RETRY_IDLE,
                    "Retry_Idle",
                    RETRY_REQ,
                    "Retry_Req",
                    RETRY_ACK,
                    "Retry_Ack",
                    CRD_ACK,
                    "Crd_Ack",
                    PARAM_EXCHG,
                    "Param_Exchg",
                    LANE_MANAGE,
                    "Lane_Manage",
                    BLOCK_MODE_CHG,
                    "Block_Mode_Chg",
                    INIT,
                    "Init");

    private static final BitField CLENGTH = BitField.of("clength", 1, 5);
    private static final BitField FIXED = BitField.of("fixed", 6, 6);
    private static final BitField CFG = BitField.of("cfg", 12, 4);
    private static final BitField TYPE = BitField.coded("type", 16, 8, TYPE_NAMES);
    private static final BitField CTRL = BitField.of("ctrl", 16, 4);
    private static final BitField SUB_CTRL = BitField.of("sub_ctrl", 20, 4);

    private static final BitField LEADING_ZERO = BitField.of("leading_zero", 0, 1);

    public static final Layout LAYOUT =
            Layout.of("lch", LENGTH, CLENGTH, CFG, CTRL, SUB_CTRL, TYPE);

    private Lch() {}

    /** The block's flits, less one. */
    public static int clength(MemorySegment buffer, long offset) {
        return CLENGTH.get(buffer, offset);
    }

    public static void setClength(MemorySegment buffer, long offset, int value) {
        CLENGTH.set(buffer, offset, value);
    }

    /** CTRL and SUB_CTRL together, such as {@link #INIT}. */
    public static int type(MemorySegment buffer, long offset) {
        return TYPE.get(buffer, offset);
    }

    public static void setType(MemorySegment buffer, long offset, int value) {
        TYPE.set(buffer, offset, value);
    }

    public static int ctrl(MemorySegment buffer, long offset) {
        return CTRL.get(buffer, offset);
    }

    public static void setCtrl(MemorySegment buffer, long offset, int value) {
        CTRL.set(buffer, offset, value);
    }

    public static int subCtrl(MemorySegment buffer, long offset) {
        return SUB_CTRL.get(buffer, offset);
    }

    public static void setSubCtrl(MemorySegment buffer, long offset, int value) {
        SUB_CTRL.set(buffer, offset, value);
    }

    /** The bytes of the whole block, BCRC included. */
    public static int blockLength(MemorySegment buffer, long offset) {
        return (clength(buffer, offset) + 1) * Plength.FLIT_BYTES;
    }

    /** Whether the bits that are the same in every LCH have their values. */
    public static boolean isWellFormed(MemorySegment buffer, long offset) {
        return !LEADING_ZERO.isSet(buffer, offset)
                && FIXED.get(buffer, offset) == FIXED_PATTERN
                && CFG.get(buffer, offset) == Cfg.CONTROL;
    }

    /**
     * Zeroes a block of whole flits and writes its LCH. Set its fields, then {@link Bcrc#seal} it.
     */
    public static void startBlock(MemorySegment buffer, long offset, int type, int blockLength) {
        buffer.asSlice(offset, blockLength).fill((byte) 0);
        buffer.set(
                BigEndian.INT,
                offset,
                CLENGTH.inInt(blockLength / Plength.FLIT_BYTES - 1)
                        | FIXED.inInt(FIXED_PATTERN)
                        | TYPE.inInt(type));
    }
}
