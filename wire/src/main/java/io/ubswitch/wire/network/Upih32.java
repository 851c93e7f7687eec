package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The long partition header (section B.3). */
public final class Upih32 {
    public static final int LENGTH = 4;

    private static final BitField UPI = BitField.hex("upi", 8, 24);

    public static final Layout LAYOUT = Layout.of("upih32", LENGTH, UPI);

    private Upih32() {}

    public static int upi(MemorySegment buffer, long offset) {
        return UPI.get(buffer, offset);
    }

    public static void setUpi(MemorySegment buffer, long offset, int value) {
        UPI.set(buffer, offset, value);
    }
}
