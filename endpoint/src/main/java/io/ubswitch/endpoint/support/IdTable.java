package io.ubswitch.endpoint.support;

import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gives objects ids in turn, so that an id returns only long after it was given up. */
public final class IdTable<V> {
    public static final int MAX_ENTRIES = 65_536;

    private final IntMap<V> entries = new IntMap<>();
    private final String plural;
    private final int firstId;
    private final int lastId;
    private int nextId;

    /**
     * Makes an empty table.
     *
     * @param plural names the entries in messages
     * @param skipped chooses the id to begin with, so that two lives of an endpoint differ
     */
    public IdTable(String plural, int firstId, int lastId, int skipped) {
        this.plural = plural;
        this.firstId = firstId;
        this.lastId = lastId;
        nextId = firstId + Math.floorMod(skipped, lastId - firstId + 1);
    }

    /** Makes an entry from its id. */
    public V add(IntFunction<V> maker) {
        int id;
        do {
            id = nextId;
            nextId = id == lastId ? firstId : id + 1;
        } while (entries.get(id) != null);
        return add(id, maker);
    }

    /** Makes an entry with a chosen id, which must be free. */
    public V add(int id, IntFunction<V> maker) {
        if (entries.size() == MAX_ENTRIES) {
            throw new IllegalStateException(
                    "a context holds at most %d %s; close some".formatted(MAX_ENTRIES, plural));
        }
        V entry = maker.apply(id);
        entries.put(id, entry);
        return entry;
    }

    public @Nullable V get(int id) {
        return entries.get(id);
    }

    public void remove(int id) {
        entries.remove(id);
    }

    public List<V> values() {
        return entries.values();
    }
}
