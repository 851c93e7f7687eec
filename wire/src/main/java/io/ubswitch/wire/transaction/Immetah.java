package io.ubswitch.wire.transaction;

import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;

/** The header with an immediate value for the target's completion (section 7.2). */
public final class Immetah {
    public static final int LENGTH = 16;

    private static final BitField IMMEDIATE_DATA = BitField.hex("immediate_data", 0, 64);
    private static final BitField IMMEDIATE_TOKEN_VALUE =
            BitField.hex("immediate_token_value", 64, 32);
    private static final BitField MSG_LENGTH = BitField.of("msg_length", 96, 32);

    public static final Layout LAYOUT =
            Layout.of("immetah", LENGTH, IMMEDIATE_DATA, IMMEDIATE_TOKEN_VALUE, MSG_LENGTH);

    private Immetah() {}

    public static long immediateData(MemorySegment buffer, long offset) {
        return IMMEDIATE_DATA.getLong(buffer, offset);
    }

    public static void setImmediateData(MemorySegment buffer, long offset, long value) {
        IMMEDIATE_DATA.setLong(buffer, offset, value);
    }

    /** The target Jetty's credential; for Write_with_immediate only. */
    public static int immediateTokenValue(MemorySegment buffer, long offset) {
        return IMMEDIATE_TOKEN_VALUE.get(buffer, offset);
    }

    public static void setImmediateTokenValue(MemorySegment buffer, long offset, int value) {
        IMMEDIATE_TOKEN_VALUE.set(buffer, offset, value);
    }

    /** The bytes of the whole Write; for Write_with_immediate only. */
    public static int msgLength(MemorySegment buffer, long offset) {
        return MSG_LENGTH.get(buffer, offset);
    }

    public static void setMsgLength(MemorySegment buffer, long offset, int value) {
        MSG_LENGTH.set(buffer, offset, value);
    }

    public static void write(
            MemorySegment buffer,
            long offset,
            long immediateData,
            int immediateTokenValue,
            int msgLength) {
        setImmediateData(buffer, offset, immediateData);
        buffer.set(
                BigEndian.LONG,
                offset + Long.BYTES,
                IMMEDIATE_TOKEN_VALUE.inLong(immediateTokenValue) | MSG_LENGTH.inLong(msgLength));
    }
}
