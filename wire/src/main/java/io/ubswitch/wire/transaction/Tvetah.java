package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The token value header, which carries a credential (section 7.2.5). */
public final class Tvetah {
    public static final int LENGTH = 4;

    private static final BitField TOKEN_VALUE = BitField.hex("token_value", 0, 32);

    public static final Layout LAYOUT = Layout.of("tvetah", LENGTH, TOKEN_VALUE);

    private Tvetah() {}

    public static int tokenValue(MemorySegment buffer, long offset) {
        return TOKEN_VALUE.get(buffer, offset);
    }

    public static void setTokenValue(MemorySegment buffer, long offset, int value) {
        TOKEN_VALUE.set(buffer, offset, value);
    }

    public static void write(MemorySegment buffer, long offset, int tokenValue) {
        buffer.set(BigEndian.INT, offset, TOKEN_VALUE.inInt(tokenValue));
    }
}
