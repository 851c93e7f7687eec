package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The last byte of a packet or control block in non-CRC mode (section 4.3.2.3). */
public final class End {
    public static final int LENGTH = 1;

    private static final BitField ERROR_FLAG = BitField.of("error_flag", 1, 1);

    public static final Layout LAYOUT = Layout.of("end", LENGTH, ERROR_FLAG);

    private End() {}

    public static boolean errorFlag(MemorySegment buffer, long offset) {
        return ERROR_FLAG.isSet(buffer, offset);
    }

    public static void setErrorFlag(MemorySegment buffer, long offset, boolean value) {
        ERROR_FLAG.set(buffer, offset, value);
    }
}
