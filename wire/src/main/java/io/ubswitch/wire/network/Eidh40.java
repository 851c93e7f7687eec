package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The Entity header with 20-bit identifiers (section B.4). */
public final class Eidh40 {
    public static final int LENGTH = 5;

    private static final BitField SEID = BitField.hex("seid", 0, 20);
    private static final BitField DEID = BitField.hex("deid", 20, 20);

    public static final Layout LAYOUT = Layout.of("eidh40", LENGTH, SEID, DEID);

    private Eidh40() {}

    public static int seid(MemorySegment buffer, long offset) {
        return SEID.get(buffer, offset);
    }

    public static void setSeid(MemorySegment buffer, long offset, int value) {
        SEID.set(buffer, offset, value);
    }

    public static int deid(MemorySegment buffer, long offset) {
        return DEID.get(buffer, offset);
    }

    public static void setDeid(MemorySegment buffer, long offset, int value) {
        DEID.set(buffer, offset, value);
    }
}
