package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The short partition header (section B.3). */
public final class Upih16 {
    public static final int LENGTH = 2;

    private static final BitField UPI = BitField.hex("upi", 1, 15);

    public static final Layout LAYOUT = Layout.of("upih16", LENGTH, UPI);

    private Upih16() {}

    public static int upi(MemorySegment buffer, long offset) {
        return UPI.get(buffer, offset);
    }

    public static void setUpi(MemorySegment buffer, long offset, int value) {
        UPI.set(buffer, offset, value);
    }
}
