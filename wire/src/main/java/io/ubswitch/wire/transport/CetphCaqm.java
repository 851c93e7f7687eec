package io.ubswitch.wire.transport;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The congestion header of an acknowledgement under CAQM (section 6.2.2). */
public final class CetphCaqm {
    public static final int LENGTH = 8;

    private static final BitField ACK_SEQ = BitField.of("ack_seq", 0, 32);
    private static final BitField LOC = BitField.of("loc", 38, 1);
    private static final BitField I = BitField.of("i", 39, 1);
    private static final BitField C = BitField.of("c", 40, 8);
    private static final BitField HINT = BitField.of("hint", 48, 16);

    public static final Layout LAYOUT = Layout.of("cetph_caqm", LENGTH, ACK_SEQ, LOC, I, C, HINT);

    private CetphCaqm() {}

    /** The running total received, in units of two bytes. */
    public static int ackSeq(MemorySegment buffer, long offset) {
        return ACK_SEQ.get(buffer, offset);
    }

    public static void setAckSeq(MemorySegment buffer, long offset, int value) {
        ACK_SEQ.set(buffer, offset, value);
    }

    public static boolean loc(MemorySegment buffer, long offset) {
        return LOC.isSet(buffer, offset);
    }

    public static void setLoc(MemorySegment buffer, long offset, boolean value) {
        LOC.set(buffer, offset, value);
    }

    /** Whether an increase was granted. */
    public static boolean i(MemorySegment buffer, long offset) {
        return I.isSet(buffer, offset);
    }

    public static void setI(MemorySegment buffer, long offset, boolean value) {
        I.set(buffer, offset, value);
    }

    /** The marked packets since the last response. */
    public static int c(MemorySegment buffer, long offset) {
        return C.get(buffer, offset);
    }

    public static void setC(MemorySegment buffer, long offset, int value) {
        C.set(buffer, offset, value);
    }

    /** The sum of the hints granted since the last response. */
    public static int hint(MemorySegment buffer, long offset) {
        return HINT.get(buffer, offset);
    }

    public static void setHint(MemorySegment buffer, long offset, int value) {
        HINT.set(buffer, offset, value);
    }

    public static void write(
            MemorySegment buffer,
            long offset,
            int ackSeq,
            boolean loc,
            boolean i,
            int c,
            int hint) {
        buffer.set(
                BigEndian.LONG,
                offset,
                ACK_SEQ.inLong(ackSeq)
                        | LOC.inLong(loc ? 1 : 0)
                        | I.inLong(i ? 1 : 0)
                        | C.inLong(c)
                        | HINT.inLong(hint));
    }
}
