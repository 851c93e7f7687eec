package io.ubswitch.config;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The keys and values of a mapping that is being written, in order. */
final class Tree {
    private final Map<String, Object> values = new LinkedHashMap<>();

    void put(String key, Object value) {
        values.put(key, value);
    }

    void putUnless(Object usual, String key, Object value) {
        putUnless(usual, key, value, Function.identity());
    }

    <T> void putUnless(T usual, String key, T value, Function<T, Object> format) {
        if (!value.equals(usual)) {
            values.put(key, format.apply(value));
        }
    }

    Map<String, Object> values() {
        return values;
    }
}
