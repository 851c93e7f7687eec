package io.ubswitch.wire.transport;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;

/** The header of compact transport (section 6.2.1). */
public final class Ctph {
    public static final int LENGTH = 1;
    public static final int DATA = 0;
    public static final int CNP = 1;

    private static final BitField TP_OPCODE =
            BitField.coded("tp_opcode", 0, 2, Map.of(DATA, "data", CNP, "CNP"));
    private static final BitField PADDING = BitField.of("padding", 2, 2);
    private static final BitField NLP = BitField.coded("nlp", 4, 4, Nlp.NAMES);

    public static final Layout LAYOUT = Layout.of("ctph", LENGTH, TP_OPCODE, PADDING, NLP);

    private Ctph() {}

    public static int tpOpcode(MemorySegment buffer, long offset) {
        return TP_OPCODE.get(buffer, offset);
    }

    public static void setTpOpcode(MemorySegment buffer, long offset, int value) {
        TP_OPCODE.set(buffer, offset, value);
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

    public static void write(
            MemorySegment buffer, long offset, int tpOpcode, int padding, int nlp) {
        int bits = TP_OPCODE.inShort(tpOpcode) | PADDING.inShort(padding) | NLP.inShort(nlp);
        buffer.set(ValueLayout.JAVA_BYTE, offset, (byte) (bits >> Byte.SIZE));
    }
}
