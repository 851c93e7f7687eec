package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The control block that changes the number of serial lanes (section 4.3.3.7). */
public final class LaneManage {
    public static final int LENGTH = 20;

    private static final BitField CMD = BitField.hex("cmd", 32, 64);

    public static final Layout LAYOUT = Layout.of("lane_manage", LENGTH, CMD);

    private LaneManage() {}

    public static long cmd(MemorySegment buffer, long offset) {
        return CMD.getLong(buffer, offset);
    }

    public static void setCmd(MemorySegment buffer, long offset, long value) {
        CMD.setLong(buffer, offset, value);
    }
}
