package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The control block that asks for a replay (section 4.3.3.4). */
public final class RetryReq {
    public static final int LENGTH = 20;

    private static final BitField RCV_PTR = BitField.of("rcv_ptr", 64, 16);
    private static final BitField NUM_PHY_REINIT = BitField.of("num_phy_reinit", 80, 8);
    private static final BitField NUM_RETRY = BitField.of("num_retry", 88, 8);

    public static final Layout LAYOUT =
            Layout.of("retry_req", LENGTH, RCV_PTR, NUM_PHY_REINIT, NUM_RETRY);

    private RetryReq() {}

    /** The first flit wanted. */
    public static int rcvPtr(MemorySegment buffer, long offset) {
        return RCV_PTR.get(buffer, offset);
    }

    public static void setRcvPtr(MemorySegment buffer, long offset, int value) {
        RCV_PTR.set(buffer, offset, value);
    }

    public static int numPhyReinit(MemorySegment buffer, long offset) {
        return NUM_PHY_REINIT.get(buffer, offset);
    }

    public static void setNumPhyReinit(MemorySegment buffer, long offset, int value) {
        NUM_PHY_REINIT.set(buffer, offset, value);
    }

    public static int numRetry(MemorySegment buffer, long offset) {
        return NUM_RETRY.get(buffer, offset);
    }

    public static void setNumRetry(MemorySegment buffer, long offset, int value) {
        NUM_RETRY.set(buffer, offset, value);
    }
}
