package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The header with the initiator's task id, which a response echoes (section 7.2). */
public final class Taidetah {
    public static final int LENGTH = 4;

    private static final BitField TAID = BitField.of("taid", 16, 16);

    public static final Layout LAYOUT = Layout.of("taidetah", LENGTH, TAID);

    private Taidetah() {}

    public static int taid(MemorySegment buffer, long offset) {
        return TAID.get(buffer, offset);
    }

    public static void setTaid(MemorySegment buffer, long offset, int value) {
        TAID.set(buffer, offset, value);
    }

    public static void write(MemorySegment buffer, long offset, int taid) {
        buffer.set(BigEndian.INT, offset, TAID.inInt(taid));
    }
}
