package io.ubswitch.wire.layout;

import java.util.List;

/**
 * A header's fields, for code that treats all headers alike.
 *
 * @param kind the header's name on the command line and in JSON
 * @param length its size in bytes; the least size if that varies
 */
public record Layout(String kind, int length, List<Field> fields) {
    public static Layout of(String kind, int length, Field... fields) {
        return new Layout(kind, length, List.of(fields));
    }
}
