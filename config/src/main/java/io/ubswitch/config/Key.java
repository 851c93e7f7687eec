package io.ubswitch.config;

import java.util.Locale;

/**
 * A config key as people see it, in help, completion and the manual.
 *
 * @param label stands for the value in a synopsis, or lists its choices between bars
 */
public record Key(String name, Shape shape, String label, String description) {
    /** What a key's value is made of. */
    public enum Shape {
        VALUE,
        PATH,
        LIST,
        PAIRS
    }

    /** Keys ignore letter case, and take {@code _} for {@code -}. */
    public static String normalise(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
