package io.ubswitch.cli.decode;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Bytes in hex, as people and programs write them: groups of whole bytes, each may have a 0x. */
public final class HexText {
    static final char COMMENT = '#';

    private static final String PUNCTUATION = ":,-_\"'";
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final char DOS_END_OF_FILE = 0x1A;

    private HexText() {}

    /** Text that does not spell whole bytes. */
    public static final class NotHexException extends Exception {
        private static final long serialVersionUID = 1;

        private final String reason;

        NotHexException(int index, String fault) {
            super(fault, null, false, false);
            this.reason = "column " + (index + 1) + ": " + fault;
        }

        public String reason() {
            return reason;
        }
    }

    /** Whether an argument is meant as hex, well formed or not, rather than as a file's name. */
    static boolean looksLikeHex(String text) {
        for (int i = 0; i < text.length() && text.charAt(i) != COMMENT; i++) {
            char each = text.charAt(i);
            if (!HexFormat.isHexDigit(each) && !isSeparator(each) && !hasPrefix(text, i - 1)) {
                return false;
            }
        }
        return true;
    }

    /** Gives no bytes for a blank line or a comment. */
    public static byte[] parse(String text) throws NotHexException {
        var bytes = new ByteArrayOutputStream();
        int at = 0;
        while (at < text.length() && text.charAt(at) != COMMENT) {
            at = isSeparator(text.charAt(at)) ? at + 1 : parseGroup(text, at, bytes);
        }
        return bytes.toByteArray();
    }

    /** Returns the index after the group. */
    private static int parseGroup(String text, int start, ByteArrayOutputStream bytes)
            throws NotHexException {
        int first = hasPrefix(text, start) ? start + 2 : start;
        int end = first;
        while (end < text.length() && HexFormat.isHexDigit(text.charAt(end))) {
            end++;
        }
        if (end < text.length() && text.charAt(end) != COMMENT && !isSeparator(text.charAt(end))) {
            throw new NotHexException(end, name(text.codePointAt(end)) + " is not a hex digit");
        }
        int digits = end - first;
        if (digits == 1 && first > start) {
            bytes.write(HexFormat.fromHexDigit(text.charAt(first)));
        } else if (digits == 0) {
            throw new NotHexException(start, "no digits follow 0x");
        } else if (digits % 2 != 0) {
            throw new NotHexException(
                    start, "an odd number of hex digits (" + digits + "); a byte takes two");
        } else {
            bytes.writeBytes(HexFormat.of().parseHex(text, first, end));
        }
        return end;
    }

    private static boolean hasPrefix(String text, int at) {
        return text.startsWith("0x", at) || text.startsWith("0X", at);
    }

    private static boolean isSeparator(char each) {
        return Character.isWhitespace(each)
                || Character.isSpaceChar(each)
                || PUNCTUATION.indexOf(each) >= 0
                || each == BYTE_ORDER_MARK
                || each == DOS_END_OF_FILE;
    }

    private static String name(int codePoint) {
        return codePoint > ' ' && codePoint <= '~'
                ? "'" + Character.toString(codePoint) + "'"
                : "U+%04X".formatted(codePoint);
    }
}
