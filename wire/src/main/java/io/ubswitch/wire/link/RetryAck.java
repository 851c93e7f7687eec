package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The control block that announces a replay (section 4.3.3.4). */
public final class RetryAck {
    public static final int LENGTH = 20;

    private static final BitField NUM_RETRY = BitField.of("num_retry", 40, 8);
    private static final BitField NUM_FREE_BUF = BitField.of("num_free_buf", 48, 16);
    private static final BitField RD_PTR = BitField.of("rd_ptr", 64, 16);
    private static final BitField WR_PTR = BitField.of("wr_ptr", 80, 16);

    public static final Layout LAYOUT =
            Layout.of("retry_ack", LENGTH, NUM_RETRY, NUM_FREE_BUF, RD_PTR, WR_PTR);

    private RetryAck() {}

    public static int numRetry(MemorySegment buffer, long offset) {
        return NUM_RETRY.get(buffer, offset);
    }

    public static void setNumRetry(MemorySegment buffer, long offset, int value) {
        NUM_RETRY.set(buffer, offset, value);
    }

    public static int numFreeBuf(MemorySegment buffer, long offset) {
        return NUM_FREE_BUF.get(buffer, offset);
    }

    public static void setNumFreeBuf(MemorySegment buffer, long offset, int value) {
        NUM_FREE_BUF.set(buffer, offset, value);
    }

    public static int rdPtr(MemorySegment buffer, long offset) {
        return RD_PTR.get(buffer, offset);
    }

    public static void setRdPtr(MemorySegment buffer, long offset, int value) {
        RD_PTR.set(buffer, offset, value);
    }

    public static int wrPtr(MemorySegment buffer, long offset) {
        return WR_PTR.get(buffer, offset);
    }

    public static void setWrPtr(MemorySegment buffer, long offset, int value) {
        WR_PTR.set(buffer, offset, value);
    }
}
