package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The header that says what Write_with_notify stores last, and where (section 7.2). */
public final class Ntfetah {
    public static final int LENGTH = 24;

    private static final BitField ADDRESS = BitField.hex("address", 0, 64);
    private static final BitField NOTIFY_TOKEN_ID = BitField.hex("notify_token_id", 68, 20);
    private static final BitField NOTIFY_TOKEN_VALUE = BitField.hex("notify_token_value", 96, 32);
    private static final BitField NOTIFY_DATA = BitField.hex("notify_data", 128, 64);

    public static final Layout LAYOUT =
            Layout.of("ntfetah", LENGTH, ADDRESS, NOTIFY_TOKEN_ID, NOTIFY_TOKEN_VALUE, NOTIFY_DATA);

    private Ntfetah() {}

    public static long address(MemorySegment buffer, long offset) {
        return ADDRESS.getLong(buffer, offset);
    }

    public static void setAddress(MemorySegment buffer, long offset, long value) {
        ADDRESS.setLong(buffer, offset, value);
    }

    public static int notifyTokenId(MemorySegment buffer, long offset) {
        return NOTIFY_TOKEN_ID.get(buffer, offset);
    }

    public static void setNotifyTokenId(MemorySegment buffer, long offset, int value) {
        NOTIFY_TOKEN_ID.set(buffer, offset, value);
    }

    public static int notifyTokenValue(MemorySegment buffer, long offset) {
        return NOTIFY_TOKEN_VALUE.get(buffer, offset);
    }

    public static void setNotifyTokenValue(MemorySegment buffer, long offset, int value) {
        NOTIFY_TOKEN_VALUE.set(buffer, offset, value);
    }

    public static long notifyData(MemorySegment buffer, long offset) {
        return NOTIFY_DATA.getLong(buffer, offset);
    }

    public static void setNotifyData(MemorySegment buffer, long offset, long value) {
        NOTIFY_DATA.setLong(buffer, offset, value);
    }

    public static void write(
            MemorySegment buffer,
            long offset,
            long address,
            int notifyTokenId,
            int notifyTokenValue,
            long notifyData) {
        setAddress(buffer, offset, address);
        buffer.set(
                BigEndian.LONG,
                offset + Long.BYTES,
                NOTIFY_TOKEN_ID.inLong(notifyTokenId)
                        | NOTIFY_TOKEN_VALUE.inLong(notifyTokenValue));
        setNotifyData(buffer, offset, notifyData);
    }
}
