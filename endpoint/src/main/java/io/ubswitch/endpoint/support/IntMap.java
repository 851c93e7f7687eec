package io.ubswitch.endpoint.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A hash map from int keys, with linear probing, that allocates only when it grows. */
public final class IntMap<V> {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private int[] keys = new int[4];
    private @Nullable Object[] values = new Object[4];
    private int size;

    public int size() {
        return size;
    }

    public @Nullable V get(int key) {
        return valueAt(slotOf(key));
    }

    public void put(int key, V value) {
        if (2 * (size + 1) > keys.length) {
            grow();
        }
        int slot = slotOf(key);
        if (values[slot] == null) {
            size++;
        }
        keys[slot] = key;
        values[slot] = value;
    }

    public void remove(int key) {
        int hole = slotOf(key);
        if (values[hole] == null) {
            return;
        }
        size--;
        int mask = keys.length - 1;
        for (int slot = (hole + 1) & mask; values[slot] != null; slot = (slot + 1) & mask) {
            // An entry moves back if its search passes through the hole.
            if (((slot - home(keys[slot])) & mask) >= ((slot - hole) & mask)) {
                keys[hole] = keys[slot];
                values[hole] = values[slot];
                hole = slot;
            }
        }
        values[hole] = null;
    }

    public void clear() {
        Arrays.fill(values, null);
        size = 0;
    }

    /** One of the keys, or -1 if there is none. */
    public int anyKey() {
        for (int slot = 0; slot < values.length; slot++) {
            if (values[slot] != null) {
                return keys[slot];
            }
        }
        return -1;
    }

    /** The most that the function gives for a value, or 0. It is called once for each. */
    public int max(ToIntFunction<V> function) {
        int most = 0;
        for (int slot = 0; slot < values.length; slot++) {
            V value = valueAt(slot);
            most = value == null ? most : Math.max(most, function.applyAsInt(value));
        }
        return most;
    }

    /** A copy, so the map may change while the caller goes through it. */
    public List<V> values() {
        var list = new ArrayList<V>(size);
        for (int slot = 0; slot < keys.length; slot++) {
            V value = valueAt(slot);
            if (value != null) {
                list.add(value);
            }
        }
        return list;
    }

    @SuppressWarnings("unchecked")
    private @Nullable V valueAt(int slot) {
        return (V) values[slot];
    }

    private int home(int key) {
        return (key * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(keys.length - 1);
    }

    private int slotOf(int key) {
        int slot = home(key);
        while (values[slot] != null && keys[slot] != key) {
            slot = (slot + 1) & (keys.length - 1);
        }
        return slot;
    }

    private void grow() {
        int[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        keys = new int[2 * oldKeys.length];
        values = new Object[keys.length];
        for (int old = 0; old < oldKeys.length; old++) {
            if (oldValues[old] != null) {
                int slot = slotOf(oldKeys[old]);
                keys[slot] = oldKeys[old];
                values[slot] = oldValues[old];
            }
        }
    }
}
