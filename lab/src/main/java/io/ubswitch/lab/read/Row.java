package io.ubswitch.lab.read;

import io.ubswitch.config.InvalidValueException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** One line of a table. Its columns count by position, and have names for messages. */
record Row(int line, List<String> columns, List<String> cells) {
    /** Spreadsheets group digits as they show them. */
    private static final Pattern GROUPED =
            Pattern.compile("\\d{1,3}(?:([,' ])\\d{3})(?:\\1\\d{3})*|\\d{1,3}(?:\\.\\d{3}){2,}");

    private static final Pattern DECIMAL_COMMA = Pattern.compile("(?<=^\\+?\\d{1,20}),(?=\\d)");
    private static final Pattern AMBIGUOUS = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");

    <T> T value(String column, Function<String, T> parser) {
        return optional(column, parser)
                .orElseThrow(
                        () ->
                                new InvalidValueException(
                                        "%s is missing; fill in column %d"
                                                .formatted(column, columns.indexOf(column) + 1)));
    }

    <T> Optional<T> optional(String column, Function<String, T> parser) {
        int index = columns.indexOf(column);
        String text = index < cells.size() ? cells.get(index) : "";
        try {
            return text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text));
        } catch (InvalidValueException e) {
            throw new InvalidValueException(column + ": " + e.getMessage());
        }
    }

    /** A row may end before the column, but not have a gap there. */
    <T> Optional<T> unlessEnded(String column, Function<String, T> parser) {
        boolean hasEnded = cells.stream().skip(columns.indexOf(column)).allMatch(String::isEmpty);
        return hasEnded ? Optional.empty() : Optional.of(value(column, parser));
    }

    /** The items of a cell, between spaces. */
    <T> List<T> list(String column, Function<String, T> parser) {
        return optional(column, text -> Arrays.stream(text.split("\\s+", -1)).map(parser).toList())
                .orElse(List.of());
    }

    /** Lets a parser take a number as a spreadsheet writes it. */
    static <T> Function<String, T> numeric(Function<String, T> parser) {
        return text -> {
            if (AMBIGUOUS.matcher(text).matches()) {
                throw new InvalidValueException(
                        text, "could be thousands or a fraction; write it without the point");
            }
            return parser.apply(
                    GROUPED.matcher(text).matches()
                            ? text.replaceAll("\\D", "")
                            : DECIMAL_COMMA.matcher(text).replaceFirst("."));
        };
    }
}
