package io.ubswitch.config;

import java.util.List;

/** A YAML value and its line: a fraction of the size of the library's own nodes. */
sealed interface YamlNode {
    int line();

    record Scalar(int line, String text) implements YamlNode {}

    /** Nothing, {@code ~} or {@code null}. */
    record Blank(int line) implements YamlNode {}

    record Sequence(int line, List<YamlNode> items) implements YamlNode {}

    record Mapping(int line, List<Entry> entries) implements YamlNode {}

    record Entry(int line, String key, YamlNode value) {}

    /** What this is, for a message that says it should be something else. */
    default String describe() {
        return switch (this) {
            case Scalar scalar -> Values.quote(scalar.text());
            case Blank _ -> "nothing";
            case Sequence _ -> "a list";
            case Mapping _ -> "a set of 'key: value' pairs";
        };
    }
}
