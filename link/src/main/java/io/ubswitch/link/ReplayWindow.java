package io.ubswitch.link;

import java.util.BitSet;

/** Remembers which counts have been seen, as far back as a datagram can usefully be late. */
final class ReplayWindow {
    private static final int SIZE = 4 * LinkTerms.MAX_WINDOW;

    private final BitSet seen = new BitSet(SIZE);
    private long highest;

    /** Returns false for a count that was seen before, or is too old to tell. */
    boolean add(long count) {
        if (count <= highest - SIZE) {
            return false;
        }
        for (long skipped = Math.max(highest, count - SIZE) + 1; skipped <= count; skipped++) {
            seen.clear(slot(skipped));
        }
        highest = Math.max(highest, count);
        boolean isNew = !seen.get(slot(count));
        seen.set(slot(count));
        return isNew;
    }

    private static int slot(long count) {
        return (int) count & (SIZE - 1);
    }
}
