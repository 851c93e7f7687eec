package io.ubswitch.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Turns a file, however an editor saved it, into text that the YAML parser reads as meant. */
final class ConfigText {
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final char NO_BREAK_SPACE = 0xA0;
    private static final char DOS_END_OF_FILE = 0x1A;

    /** Matched only so that nothing inside it is. */
    private static final String QUOTED = "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"?";

    /** YAML would take the bracket of {@code listen: [::1]:9000} for the start of a list. */
    private static final Pattern BARE_IPV6_ADDRESS =
            Pattern.compile(
                    QUOTED + "|(?i)\\b((?:listen|peer|metrics) *: +)(\\[[\\w:.%-]++]:\\d++)");

    private static final Pattern BLANKS = Pattern.compile("[ \\t]++");
    private static final Pattern INDENT = Pattern.compile("(?m)^[ \\t]++");

    private ConfigText() {}

    /** Bytes that are not valid become U+FFFD, which is harmless in a comment. */
    static String decode(byte[] bytes) {
        return new String(bytes, charsetOf(bytes));
    }

    /** YAML 1.2 section 5.2: a byte order mark, or the zeros around the first character. */
    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 4) {
            return UTF_8;
        }
        int start = ByteBuffer.wrap(bytes).getInt();
        if (start >>> 16 == 0) {
            return StandardCharsets.UTF_32BE;
        } else if ((start & 0xFFFF) == 0) {
            return StandardCharsets.UTF_32LE;
        } else if (start >>> 16 == 0xFEFF || bytes[0] == 0) {
            return StandardCharsets.UTF_16BE;
        } else if (start >>> 16 == 0xFFFE || bytes[1] == 0) {
            return StandardCharsets.UTF_16LE;
        }
        return UTF_8;
    }

    /** Keeps every line where it is. Tabs that indent a line are left for the caller to report. */
    static String normalise(String text) {
        String clean =
                text.replace(String.valueOf(BYTE_ORDER_MARK), "")
                        .replace("\r\n", "\n")
                        .replace('\r', '\n')
                        .replace(NO_BREAK_SPACE, ' ')
                        .replace(DOS_END_OF_FILE, ' ');
        if (clean.indexOf('\t') >= 0) {
            boolean isJson = clean.stripLeading().startsWith("{");
            clean = isJson ? clean.replace('\t', ' ') : withoutSeparatingTabs(clean);
        }
        return clean.contains("]:")
                ? BARE_IPV6_ADDRESS
                        .matcher(clean)
                        .replaceAll(match -> match.group(1) == null ? "$0" : "$1\"$2\"")
                : clean;
    }

    private static String withoutSeparatingTabs(String text) {
        return BLANKS.matcher(text)
                .replaceAll(
                        run ->
                                indents(text, run.start(), run.end())
                                        ? run.group()
                                        : run.group().replace('\t', ' '));
    }

    private static boolean indents(String text, int start, int end) {
        boolean startsLine = start == 0 || text.charAt(start - 1) == '\n';
        return startsLine && end < text.length() && "#\n".indexOf(text.charAt(end)) < 0;
    }

    /** The numbers of the lines of normalised text that a tab indents. */
    static List<Integer> linesWithTabs(String text) {
        List<Integer> lines = new ArrayList<>();
        if (text.indexOf('\t') >= 0) {
            int number = 1;
            for (var each = text.lines().iterator(); each.hasNext(); number++) {
                if (each.next().indexOf('\t') >= 0) {
                    lines.add(number);
                }
            }
        }
        return lines;
    }

    static String expandTabs(String text, int width) {
        String spaces = " ".repeat(width);
        return INDENT.matcher(text).replaceAll(indent -> indent.group().replace("\t", spaces));
    }
}
