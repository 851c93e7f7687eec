package io.ubswitch.link;

import java.util.concurrent.atomic.AtomicLongArray;

/** One count for each constant of an enum. One thread writes them; any thread may read. */
public final class Counters<E extends Enum<E>> {
    /** Unused longs at each end, so that no other thread's data shares a cache line. */
    private static final int PADDING = 8;

    private final AtomicLongArray counts;

    public Counters(Class<E> names) {
        counts = new AtomicLongArray(names.getEnumConstants().length + 2 * PADDING);
    }

    public void increment(E name) {
        add(name, 1);
    }

    public void add(E name, long amount) {
        int index = PADDING + name.ordinal();
        counts.setRelease(index, counts.getPlain(index) + amount);
    }

    public long get(E name) {
        return counts.getAcquire(PADDING + name.ordinal());
    }
}
