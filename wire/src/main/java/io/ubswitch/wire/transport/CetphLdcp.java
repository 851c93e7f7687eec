package io.ubswitch.wire.transport;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The congestion header of an acknowledgement under LDCP (section 6.2.2). */
public final class CetphLdcp {
    public static final int LENGTH = 8;

    private static final BitField ACK_SEQ = BitField.of("ack_seq", 0, 32);
    private static final BitField CE_SEQ = BitField.of("ce_seq", 32, 32);

    public static final Layout LAYOUT = Layout.of("cetph_ldcp", LENGTH, ACK_SEQ, CE_SEQ);

    private CetphLdcp() {}

    /** The running total received, in units of two bytes. */
    public static int ackSeq(MemorySegment buffer, long offset) {
        return ACK_SEQ.get(buffer, offset);
    }

    public static void setAckSeq(MemorySegment buffer, long offset, int value) {
        ACK_SEQ.set(buffer, offset, value);
    }

    /** The part of that total which was marked as congested. */
    public static int ceSeq(MemorySegment buffer, long offset) {
        return CE_SEQ.get(buffer, offset);
    }

    public static void setCeSeq(MemorySegment buffer, long offset, int value) {
        CE_SEQ.set(buffer, offset, value);
    }
}
