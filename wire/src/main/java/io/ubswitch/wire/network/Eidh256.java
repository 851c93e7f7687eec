package io.ubswitch.wire.network;

import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Layout;
import io.ubswitch.wire.layout.Notation;
import java.lang.foreign.MemorySegment;

/** The Entity header with 128-bit identifiers (section B.4). */
public final class Eidh256 {
    public static final int LENGTH = 32;

    private static final ByteField SEID = new ByteField("seid", 0, 16, Notation.HEX);
    private static final ByteField DEID = new ByteField("deid", 16, 16, Notation.HEX);

    public static final Layout LAYOUT = Layout.of("eidh256", LENGTH, SEID, DEID);

    private Eidh256() {}

    public static long seidHigh(MemorySegment buffer, long offset) {
        return SEID.high(buffer, offset);
    }

    public static long seidLow(MemorySegment buffer, long offset) {
        return SEID.low(buffer, offset);
    }

    public static void setSeid(MemorySegment buffer, long offset, long high, long low) {
        SEID.set(buffer, offset, high, low);
    }

    public static long deidHigh(MemorySegment buffer, long offset) {
        return DEID.high(buffer, offset);
    }

    public static long deidLow(MemorySegment buffer, long offset) {
        return DEID.low(buffer, offset);
    }

    public static void setDeid(MemorySegment buffer, long offset, long high, long low) {
        DEID.set(buffer, offset, high, low);
    }
}
