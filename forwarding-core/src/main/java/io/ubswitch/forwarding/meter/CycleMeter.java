package io.ubswitch.forwarding.meter;

import java.util.concurrent.atomic.AtomicLongArray;

/** How hard a shard's thread works. That thread writes; any thread may read. */
public final class CycleMeter {
    /** Eight windows of 8.6 s cover the last minute, whoever reads and however often. */
    private static final int WINDOWS = 8;

    private static final int WINDOW_SHIFT = 33;

    /** A window's entry holds its number above the length of its longest cycle. */
    private static final int LENGTH_BITS = 37;

    private static final long LENGTH_MASK = (1L << LENGTH_BITS) - 1;
    private static final int BUSY_NS = WINDOWS;
    private static final int BUSY_CYCLES = WINDOWS + 1;

    private final AtomicLongArray values = new AtomicLongArray(WINDOWS + 2);
    private long lastEndNs;
    private boolean wasBusy;

    /**
     * Counts a cycle, from the end of its wait for input. Times are 0 or more.
     *
     * @param hasWaited false if it only looked for input, which is work when it follows work
     */
    public void onCycle(long startNs, long endNs, boolean isBusy, boolean hasWaited) {
        if (isBusy) {
            add(BUSY_NS, endNs - (wasBusy && !hasWaited ? lastEndNs : startNs));
            add(BUSY_CYCLES, 1);
        }
        wasBusy = isBusy;
        lastEndNs = endNs;
        long window = endNs >>> WINDOW_SHIFT;
        long entry = window << LENGTH_BITS | Math.min(endNs - startNs, LENGTH_MASK);
        int slot = (int) (window % WINDOWS);
        if (entry > values.getPlain(slot)) {
            values.setRelease(slot, entry);
        }
    }

    public long busyNs() {
        return values.getAcquire(BUSY_NS);
    }

    public long busyCycles() {
        return values.getAcquire(BUSY_CYCLES);
    }

    /** The longest cycle of the last 60 to 69 seconds. */
    public long longestCycleNs(long nowNs) {
        long longestNs = 0;
        for (int slot = 0; slot < WINDOWS; slot++) {
            long entry = values.getAcquire(slot);
            if ((nowNs >>> WINDOW_SHIFT) - (entry >>> LENGTH_BITS) < WINDOWS) {
                longestNs = Math.max(longestNs, entry & LENGTH_MASK);
            }
        }
        return longestNs;
    }

    private void add(int index, long amount) {
        values.setRelease(index, values.getPlain(index) + amount);
    }
}
