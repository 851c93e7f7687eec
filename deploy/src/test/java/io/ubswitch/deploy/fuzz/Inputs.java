package io.ubswitch.deploy.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Makes seeds, and takes inputs apart. */
public final class Inputs {
    /** Unlike a length, a separator stays right when the fuzzer inserts or removes bytes. */
    private static final byte[] SEPARATOR = "\n~~\n".getBytes(UTF_8);

    private Inputs() {}

    public static byte[] hex(String spaced) {
        return HexFormat.of().parseHex(spaced.replaceAll("\\s", ""));
    }

    public static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    public static byte[] bytesOf(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }

    /** Puts a byte in front that tells the target what to do with the rest. */
    public static byte[] tagged(int tag, byte[] bytes) {
        return ByteBuffer.allocate(1 + bytes.length).put((byte) tag).put(bytes).array();
    }

    /** The first byte, unsigned; 0 if there is none. */
    public static int tag(byte[] input) {
        return input.length == 0 ? 0 : Byte.toUnsignedInt(input[0]);
    }

    /** All but the tag. */
    public static byte[] rest(byte[] input) {
        return Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
    }

    /** One input that holds several frames, records or files. */
    public static byte[] joined(List<byte[]> pieces) {
        var input = new ByteArrayOutputStream();
        for (byte[] piece : pieces) {
            input.writeBytes(piece);
            input.writeBytes(SEPARATOR);
        }
        return input.toByteArray();
    }

    public static List<byte[]> pieces(byte[] input) {
        List<byte[]> pieces = new ArrayList<>();
        int start = 0;
        for (int at = 0; at + SEPARATOR.length <= input.length; at++) {
            if (at >= start
                    && input[at] == SEPARATOR[0]
                    && Arrays.equals(
                            input, at, at + SEPARATOR.length, SEPARATOR, 0, SEPARATOR.length)) {
                pieces.add(Arrays.copyOfRange(input, start, at));
                start = at + SEPARATOR.length;
            }
        }
        if (start < input.length) {
            pieces.add(Arrays.copyOfRange(input, start, input.length));
        }
        return pieces;
    }
}
