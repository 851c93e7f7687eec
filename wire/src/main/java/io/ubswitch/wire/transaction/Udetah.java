package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The header with user-defined data (section 7.2). */
public final class Udetah {
    public static final int LENGTH = 4;

    private static final BitField UD = BitField.hex("ud", 0, 32);
    private static final BitField SUB_OP = BitField.of("sub_op", 8, 4);

    public static final Layout LAYOUT = Layout.of("udetah", LENGTH, UD, SUB_OP);

    private Udetah() {}

    public static int ud(MemorySegment buffer, long offset) {
        return UD.get(buffer, offset);
    }

    public static void setUd(MemorySegment buffer, long offset, int value) {
        UD.set(buffer, offset, value);
    }

    /** The operation of Atomic_store and Atomic_load: UD[23:20]. */
    public static int subOp(MemorySegment buffer, long offset) {
        return SUB_OP.get(buffer, offset);
    }

    public static void setSubOp(MemorySegment buffer, long offset, int value) {
        SUB_OP.set(buffer, offset, value);
    }
}
