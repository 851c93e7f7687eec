package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Field;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The Init control block, in which each side offers its link parameters (section 4.3.3.9).
 *
 * <p>Grain sizes and FLOW_CTRL_SIZE are sets: bit k offers 2 to the power k, so the set of one
 * value is that value.
 */
public final class InitBlock {
    public static final int LENGTH = 100;
    private static final int LANES = 16;

    private static final BitField FEATURE_ID = BitField.of("feature_id", 56, 16);
    private static final BitField RXBUF_VL_SHARE = BitField.of("rxbuf_vl_share", 79, 1);
    private static final BitField DATA_ACK_GRAIN_SIZE = BitField.hex("data_ack_grain_size", 80, 8);
    private static final BitField CTRL_ACK_GRAIN_SIZE = BitField.hex("ctrl_ack_grain_size", 88, 8);
    private static final BitField FLOW_CTRL_SIZE = BitField.hex("flow_ctrl_size", 96, 8);
    private static final BitField VL_ENABLE = BitField.hex("vl_enable", 104, 16);
    private static final BitField RETRY_BUF_DEPTH = BitField.of("retry_buf_depth", 128, 16);
    private static final BitField PACKET_MIN_INTERVAL = BitField.of("packet_min_interval", 584, 8);

    private static final List<BitField> CTRL_CREDIT_GRAIN_SIZE =
            perLane("ctrl_credit_grain_size", 37, 14, 57);
    private static final List<BitField> DATA_CREDIT_GRAIN_SIZE =
            perLane("data_credit_grain_size", 55, 12, 77);

    public static final Layout LAYOUT = layout();

    private InitBlock() {}

    public static int featureId(MemorySegment buffer, long offset) {
        return FEATURE_ID.get(buffer, offset);
    }

    public static void setFeatureId(MemorySegment buffer, long offset, int value) {
        FEATURE_ID.set(buffer, offset, value);
    }

    /** Whether the sender of this block can pool its receive buffer across lanes. */
    public static boolean rxbufVlShare(MemorySegment buffer, long offset) {
        return RXBUF_VL_SHARE.isSet(buffer, offset);
    }

    public static void setRxbufVlShare(MemorySegment buffer, long offset, boolean value) {
        RXBUF_VL_SHARE.set(buffer, offset, value);
    }

    /** The set of flits per ACK bit. */
    public static int dataAckGrainSize(MemorySegment buffer, long offset) {
        return DATA_ACK_GRAIN_SIZE.get(buffer, offset);
    }

    public static void setDataAckGrainSize(MemorySegment buffer, long offset, int value) {
        DATA_ACK_GRAIN_SIZE.set(buffer, offset, value);
    }

    /** The set of flits per unit of ACK_NUM. */
    public static int ctrlAckGrainSize(MemorySegment buffer, long offset) {
        return CTRL_ACK_GRAIN_SIZE.get(buffer, offset);
    }

    public static void setCtrlAckGrainSize(MemorySegment buffer, long offset, int value) {
        CTRL_ACK_GRAIN_SIZE.set(buffer, offset, value);
    }

    /** The set of flits per cell. */
    public static int flowCtrlSize(MemorySegment buffer, long offset) {
        return FLOW_CTRL_SIZE.get(buffer, offset);
    }

    public static void setFlowCtrlSize(MemorySegment buffer, long offset, int value) {
        FLOW_CTRL_SIZE.set(buffer, offset, value);
    }

    /** Bit k stands for VL k. */
    public static int vlEnable(MemorySegment buffer, long offset) {
        return VL_ENABLE.get(buffer, offset);
    }

    public static void setVlEnable(MemorySegment buffer, long offset, int value) {
        VL_ENABLE.set(buffer, offset, value);
    }

    /** In flits. */
    public static int retryBufDepth(MemorySegment buffer, long offset) {
        return RETRY_BUF_DEPTH.get(buffer, offset);
    }

    public static void setRetryBufDepth(MemorySegment buffer, long offset, int value) {
        RETRY_BUF_DEPTH.set(buffer, offset, value);
    }

    /** The least flits from the start of one packet to the next. */
    public static int packetMinInterval(MemorySegment buffer, long offset) {
        return PACKET_MIN_INTERVAL.get(buffer, offset);
    }

    public static void setPacketMinInterval(MemorySegment buffer, long offset, int value) {
        PACKET_MIN_INTERVAL.set(buffer, offset, value);
    }

    /** The set of cells per unit of CRD_NUM. */
    public static int ctrlCreditGrainSize(MemorySegment buffer, long offset, int vl) {
        return CTRL_CREDIT_GRAIN_SIZE.get(vl).get(buffer, offset);
    }

    public static void setCtrlCreditGrainSize(
            MemorySegment buffer, long offset, int vl, int value) {
        CTRL_CREDIT_GRAIN_SIZE.get(vl).set(buffer, offset, value);
    }

    /** The set of cells per CRD bit. */
    public static int dataCreditGrainSize(MemorySegment buffer, long offset, int vl) {
        return DATA_CREDIT_GRAIN_SIZE.get(vl).get(buffer, offset);
    }

    public static void setDataCreditGrainSize(
            MemorySegment buffer, long offset, int vl, int value) {
        DATA_CREDIT_GRAIN_SIZE.get(vl).set(buffer, offset, value);
    }

    /** Whether the LCH is that of an Init block, which may be longer than {@link #LENGTH}. */
    public static boolean isInit(MemorySegment buffer, long offset) {
        return Lch.isWellFormed(buffer, offset)
                && Lch.type(buffer, offset) == Lch.INIT
                && Lch.blockLength(buffer, offset) >= LENGTH;
    }

    /** Writes the LCH and the reset values (section D.6.2.2), and leaves the block unsealed. */
    public static void writeDefaults(MemorySegment buffer, long offset) {
        Lch.startBlock(buffer, offset, Lch.INIT, LENGTH);
        setFeatureId(buffer, offset, 1);
        setRxbufVlShare(buffer, offset, true);
        setDataAckGrainSize(buffer, offset, 32);
        setCtrlAckGrainSize(buffer, offset, 1);
        setFlowCtrlSize(buffer, offset, 8);
        setVlEnable(buffer, offset, 0x00FF);
        setPacketMinInterval(buffer, offset, 1);
        for (int vl = 0; vl < LANES; vl++) {
            setCtrlCreditGrainSize(buffer, offset, vl, 1);
            setDataCreditGrainSize(buffer, offset, vl, 4);
        }
    }

    /** One byte per lane, the highest lane first, in two runs that end at the given bytes. */
    private static List<BitField> perLane(
            String name, int vl0Byte, int secondRunVl, int secondRunByte) {
        List<BitField> fields = new ArrayList<>();
        for (int vl = 0; vl < LANES; vl++) {
            int at = vl < secondRunVl ? vl0Byte - vl : secondRunByte - (vl - secondRunVl);
            fields.add(BitField.hex(name + "_vl" + vl, at * Byte.SIZE, Byte.SIZE));
        }
        return List.copyOf(fields);
    }

    private static Layout layout() {
        List<Field> fields =
                new ArrayList<>(
                        List.of(
                                FEATURE_ID,
                                RXBUF_VL_SHARE,
                                DATA_ACK_GRAIN_SIZE,
                                CTRL_ACK_GRAIN_SIZE,
                                FLOW_CTRL_SIZE,
                                VL_ENABLE,
                                RETRY_BUF_DEPTH,
                                PACKET_MIN_INTERVAL));
        fields.addAll(CTRL_CREDIT_GRAIN_SIZE);
        fields.addAll(DATA_CREDIT_GRAIN_SIZE);
        return new Layout("init", LENGTH, List.copyOf(fields));
    }
}
