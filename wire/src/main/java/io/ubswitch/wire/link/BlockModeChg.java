package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** The control block that switches between CRC and non-CRC mode (section 4.3.3.8). */
public final class BlockModeChg {
    public static final int LENGTH = 20;
    public static final int REQUEST = 0;
    public static final int ACKNOWLEDGE = 1;

    private static final BitField TYPE =
            BitField.coded("type", 28, 4, Map.of(REQUEST, "request", ACKNOWLEDGE, "acknowledge"));

    public static final Layout LAYOUT = Layout.of("block_mode_chg", LENGTH, TYPE);

    private BlockModeChg() {}

    public static int type(MemorySegment buffer, long offset) {
        return TYPE.get(buffer, offset);
    }

    public static void setType(MemorySegment buffer, long offset, int value) {
        TYPE.set(buffer, offset, value);
    }
}
