package io.ubswitch.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;

/** Puts bytes and sizes into text that is safe on a terminal. */
public final class Text {
    public static final int DUMP_WIDTH = 16;

    private static final String PREFIXES = "KMGTPE";
    private static final HexFormat HEX = HexFormat.of();

    private Text() {}

    public static String size(long bytes) {
        if (bytes < 1024) {
            return exactSize(bytes);
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        String number = String.format(Locale.ROOT, "%.1f", (double) bytes / (1L << (10 * power)));
        return number.replace(".0", "") + " " + PREFIXES.charAt(power - 1) + "iB";
    }

    public static String exactSize(long bytes) {
        return bytes == 1 ? "1 byte" : bytes + " bytes";
    }

    /** One line, from which the bytes can be told: all but visible UTF-8 is escaped as in C. */
    public static String escape(byte[] bytes) {
        var text = new StringBuilder();
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer valid = CharBuffer.allocate(bytes.length);
        while (in.hasRemaining()) {
            boolean isCutShort = decoder.decode(in, valid.clear(), true).isError();
            valid.flip().codePoints().forEach(each -> text.append(escape(each)));
            if (isCutShort) {
                text.append("\\x").append(HEX.toHexDigits(in.get()));
            }
        }
        return text.toString();
    }

    /** The members {@code base64} and, if the bytes are UTF-8, {@code text}. */
    public static Map<String, Object> toJson(byte[] bytes) {
        Map<String, Object> json = Json.object("base64", Base64.getEncoder().encodeToString(bytes));
        String text = new String(bytes, UTF_8);
        if (Arrays.equals(text.getBytes(UTF_8), bytes)) {
            json.put("text", text);
        }
        return json;
    }

    /** Lines of an address, 16 bytes in hex, and those that are printable ASCII. */
    public static String dump(long address, byte[] bytes) {
        var text = new StringBuilder();
        for (int start = 0; start < bytes.length; start += DUMP_WIDTH) {
            int end = Math.min(start + DUMP_WIDTH, bytes.length);
            text.append(
                    "%08x  %-47s  "
                            .formatted(
                                    address + start,
                                    HEX.withDelimiter(" ").formatHex(bytes, start, end)));
            for (int at = start; at < end; at++) {
                text.append(bytes[at] >= ' ' && bytes[at] <= '~' ? (char) bytes[at] : '.');
            }
            text.append('\n');
        }
        return text.toString();
    }

    /** One word for bash, whatever it holds. */
    public static String forShell(String word) {
        return word.matches("[\\w./-]+")
                ? word
                : "$'" + escape(word.getBytes(UTF_8)).replace("'", "\\'") + "'";
    }

    private static String escape(int codePoint) {
        return switch (codePoint) {
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default ->
                    Values.isInvisible(codePoint)
                            ? HEX.withPrefix("\\x")
                                    .formatHex(Character.toString(codePoint).getBytes(UTF_8))
                            : Character.toString(codePoint);
        };
    }
}
