package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The header that places a packet's data in its transaction (section 7.2.7). */
public final class Ofstetah {
    public static final int LENGTH = 4;
    public static final int UNIT_BYTES = 1024;

    private static final BitField OFFSET = BitField.of("offset", 8, 24);

    public static final Layout LAYOUT = Layout.of("ofstetah", LENGTH, OFFSET);

    private Ofstetah() {}

    /** In units of {@link #UNIT_BYTES}. */
    public static int offset(MemorySegment buffer, long offset) {
        return OFFSET.get(buffer, offset);
    }

    public static void setOffset(MemorySegment buffer, long offset, int value) {
        OFFSET.set(buffer, offset, value);
    }

    public static void write(MemorySegment buffer, long offset, int offsetKib) {
        buffer.set(BigEndian.INT, offset, OFFSET.inInt(offsetKib));
    }
}
