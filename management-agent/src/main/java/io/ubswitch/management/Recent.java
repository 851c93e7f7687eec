package io.ubswitch.management;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** What awaits an answer. Nothing needs a timer: the oldest entry makes way for a new one. */
final class Recent<K, V> {
    static final int CAPACITY = 4096;

    private final SequencedMap<K, V> entries = new LinkedHashMap<>();

    void put(K key, V value) {
        entries.put(key, value);
        if (entries.size() > CAPACITY) {
            entries.pollFirstEntry();
        }
    }

    @Nullable V get(K key) {
        return entries.get(key);
    }

    void remove(K key) {
        entries.remove(key);
    }
}
