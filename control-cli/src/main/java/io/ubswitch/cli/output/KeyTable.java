package io.ubswitch.cli.output;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Config keys for people, each with its value as the option of that name takes it. */
public final class KeyTable {
    private KeyTable() {}

    public static String of(Map<String, Object> values) {
        var table = new Table("KEY", "VALUE");
        values.forEach((key, value) -> table.row(key, text(value)));
        return table.toString();
    }

    private static String text(Object value) {
        return switch (value) {
            case List<?> items when items.isEmpty() -> "[]";
            case List<?> items ->
                    items.stream().map(String::valueOf).collect(Collectors.joining(","));
            case Map<?, ?> pairs ->
                    pairs.entrySet().stream()
                            .map(pair -> pair.getKey() + ":" + pair.getValue())
                            .collect(Collectors.joining(","));
            default -> value.toString();
        };
    }
}
