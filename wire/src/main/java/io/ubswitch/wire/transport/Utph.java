package io.ubswitch.wire.transport;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/**
 * The header of unreliable transport: the first two bytes of an RTPH, with opcode 0 (section
 * 6.2.1).
 */
public final class Utph {
    public static final int LENGTH = 16;

    private static final BitField TP_OPCODE = BitField.coded("tp_opcode", 0, 8, TpOpcode.NAMES);
    private static final BitField TP_VER = BitField.of("tp_ver", 8, 2);
    private static final BitField PADDING = BitField.of("padding", 10, 2);
    private static final BitField NLP = BitField.coded("nlp", 12, 4, Nlp.NAMES);

    public static final Layout LAYOUT = Layout.of("utph", LENGTH, TP_OPCODE, TP_VER, PADDING, NLP);

    private Utph() {}

    public static int tpOpcode(MemorySegment buffer, long offset) {
        return TP_OPCODE.get(buffer, offset);
    }

    public static void setTpOpcode(MemorySegment buffer, long offset, int value) {
        TP_OPCODE.set(buffer, offset, value);
    }

    public static int tpVer(MemorySegment buffer, long offset) {
        return TP_VER.get(buffer, offset);
    }

    public static void setTpVer(MemorySegment buffer, long offset, int value) {
        TP_VER.set(buffer, offset, value);
    }

    public static int padding(MemorySegment buffer, long offset) {
        return PADDING.get(buffer, offset);
    }

    public static void setPadding(MemorySegment buffer, long offset, int value) {
        PADDING.set(buffer, offset, value);
    }

    public static int nlp(MemorySegment buffer, long offset) {
        return NLP.get(buffer, offset);
    }

    public static void setNlp(MemorySegment buffer, long offset, int value) {
        NLP.set(buffer, offset, value);
    }

    public static void write(MemorySegment buffer, long offset, int padding, int nlp) {
        buffer.set(BigEndian.LONG, offset, PADDING.inLong(padding) | NLP.inLong(nlp));
        buffer.set(BigEndian.LONG, offset + Long.BYTES, 0);
    }
}
