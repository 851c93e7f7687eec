package io.ubswitch.cli.decode;

import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Reads lines of UTF-8 or UTF-16 that end in LF, CRLF or CR, in bounded memory. */
final class LineReader {
    /** Room for the longest frame at six characters a byte, as in "0x00, ". */
    static final int MAX_LINE_CHARS = 65_536;

    static final String TOO_LONG =
            "the line has more than " + MAX_LINE_CHARS + " characters; put one frame on each line";

    private static final int END = -1;

    private final Reader reader;
    private final Flushable output;
    private final char[] chunk = new char[8192];
    private final StringBuilder line = new StringBuilder();
    private int position;
    private int limit;
    private long number;
    private boolean isAfterCarriageReturn;

    /**
     * Flushes {@code output} before any read that may wait, so that results follow a live input.
     */
    LineReader(InputStream in, Flushable output) throws IOException {
        output.flush();
        byte[] start = in.readNBytes(2);
        var whole = new PushbackInputStream(in, 2);
        whole.unread(start);
        this.reader = new InputStreamReader(whole, charsetOf(start));
        this.output = output;
    }

    /** Moves to the next line; false at the end. Stops at once in a line that is too long. */
    boolean advance() throws IOException {
        int next = read();
        if (isTooLong()) {
            while (next != END && next != '\n') {
                next = read();
            }
            next = read();
        }
        if (next == END) {
            return false;
        }
        number++;
        line.setLength(0);
        boolean inComment = false;
        for (; next != END && next != '\n'; next = read()) {
            inComment |= next == HexText.COMMENT;
            if (!inComment) {
                line.append((char) next);
            }
            if (isTooLong()) {
                break;
            }
        }
        return true;
    }

    long number() {
        return number;
    }

    boolean isTooLong() {
        return line.length() > MAX_LINE_CHARS;
    }

    /** The line without its comment. */
    String text() {
        return line.toString();
    }

    /** The next character, with every kind of line end as one LF. */
    private int read() throws IOException {
        int next = readRaw();
        if (isAfterCarriageReturn && next == '\n') {
            next = readRaw();
        }
        isAfterCarriageReturn = next == '\r';
        return isAfterCarriageReturn ? '\n' : next;
    }

    private int readRaw() throws IOException {
        if (position == limit) {
            output.flush();
            position = 0;
            limit = reader.read(chunk);
        }
        return limit == END ? END : chunk[position++];
    }

    /** By the byte order mark or, without one, by the zero half of an ASCII character. */
    private static Charset charsetOf(byte[] start) {
        if (start.length == 2) {
            int first = (Byte.toUnsignedInt(start[0]) << Byte.SIZE) | Byte.toUnsignedInt(start[1]);
            if (first == 0xFEFF || start[0] == 0) {
                return StandardCharsets.UTF_16BE;
            } else if (first == 0xFFFE || start[1] == 0) {
                return StandardCharsets.UTF_16LE;
            }
        }
        return StandardCharsets.UTF_8;
    }
}
