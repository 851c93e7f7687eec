package io.ubswitch.management.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;

/** What the messages' readers and writers share. A reader throws if its bytes end too soon. */
public final class Bytes {
    public static final ByteBuffer NONE = ByteBuffer.allocate(0).asReadOnlyBuffer();

    /** The most that any management message holds (§10.4.3.1). */
    static final int MAX_PDU_BYTES = 1024;

    static final int CNA_MASK = 0xFF_FFFF;

    private static final int MAX_TEXT_BYTES = 255;

    private Bytes() {}

    /** What the writer puts, with zeros to fill the last word. */
    public static ByteBuffer of(Consumer<ByteBuffer> writer) {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_PDU_BYTES);
        writer.accept(bytes);
        return ByteBuffer.wrap(Arrays.copyOf(bytes.array(), (bytes.position() + 3) & -4));
    }

    public static ByteBuffer ofInt(int value) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(0, value);
    }

    static int u8(ByteBuffer bytes) {
        return Byte.toUnsignedInt(bytes.get());
    }

    static int u16(ByteBuffer bytes) {
        return Short.toUnsignedInt(bytes.getShort());
    }

    static ByteBuffer take(ByteBuffer bytes, int length) {
        if (length < 0 || length > bytes.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] taken = new byte[length];
        bytes.get(taken);
        return ByteBuffer.wrap(taken);
    }

    /** A copy, since the frame's memory is used again. */
    static ByteBuffer copy(MemorySegment frame, long offset, int length) {
        return ByteBuffer.wrap(frame.asSlice(offset, length).toArray(JAVA_BYTE));
    }

    /** A length in one byte, then a bit for each port, from the first byte's lowest bit on. */
    public static void putPorts(ByteBuffer bytes, BitSet ports) {
        byte[] bits = ports.toByteArray();
        bytes.put((byte) bits.length).put(bits);
    }

    public static BitSet ports(ByteBuffer bytes) {
        return BitSet.valueOf(take(bytes, u8(bytes)));
    }

    /** A length in one byte, then UTF-8. Longer text is cut. */
    public static void putText(ByteBuffer bytes, String text) {
        byte[] encoded = text.getBytes(UTF_8);
        int length = Math.min(encoded.length, MAX_TEXT_BYTES);
        bytes.put((byte) length).put(encoded, 0, length);
    }

    /** A stranger's text may end up on a terminal, so it keeps nothing that one would act on. */
    public static String text(ByteBuffer bytes) {
        byte[] encoded = new byte[u8(bytes)];
        bytes.get(encoded);
        return new String(encoded, UTF_8).replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\uFFFD]", "?");
    }
}
