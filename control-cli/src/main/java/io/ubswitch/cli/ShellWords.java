package io.ubswitch.cli;

import io.ubswitch.config.InvalidValueException;
import java.util.ArrayList;
import java.util.List;

/** Splits a line into words as a shell does, with its quotes and comments. Nothing is expanded. */
final class ShellWords {
    private static final char NO_BREAK_SPACE = 0xA0;
    private static final char DOS_END_OF_FILE = 0x1A;
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final String line;
    private int at;

    private ShellWords(String line) {
        this.line = line;
    }

    /**
     * The words before any comment.
     *
     * @throws InvalidValueException if a quote is not closed
     */
    static List<String> split(String line) {
        return new ShellWords(line).words();
    }

    /** Whether the line ends with a backslash that joins the next to it. */
    static boolean isContinued(String line) {
        String text = line.stripTrailing();
        return text.endsWith(" \\") && !text.contains("#");
    }

    private List<String> words() {
        List<String> words = new ArrayList<>();
        while (at < line.length() && line.charAt(at) != '#') {
            if (isBlank(line.charAt(at))) {
                at++;
            } else {
                words.add(word());
            }
        }
        return words;
    }

    private static boolean isBlank(char c) {
        return Character.isWhitespace(c)
                || c == NO_BREAK_SPACE
                || c == DOS_END_OF_FILE
                || c == BYTE_ORDER_MARK;
    }

    private String word() {
        var word = new StringBuilder();
        while (at < line.length() && !isBlank(line.charAt(at))) {
            char c = line.charAt(at++);
            if (c == '\'' || c == '"') {
                appendQuoted(c, word);
            } else {
                word.append(c == '\\' && at < line.length() ? line.charAt(at++) : c);
            }
        }
        return word.toString();
    }

    private void appendQuoted(char quote, StringBuilder word) {
        int start = at - 1;
        while (at < line.length()) {
            char c = line.charAt(at++);
            if (c == quote) {
                return;
            }
            boolean escapes =
                    quote == '"'
                            && c == '\\'
                            && at < line.length()
                            && "\"\\$`".indexOf(line.charAt(at)) >= 0;
            word.append(escapes ? line.charAt(at++) : c);
        }
        throw new InvalidValueException(line.substring(start), "lacks its closing quote; add one");
    }
}
