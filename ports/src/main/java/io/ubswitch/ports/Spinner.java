package io.ubswitch.ports;

/**
 * What a thread does between two polls that found nothing. On a core that it shares it yields, so
 * that nobody starves. On a core of its own a yield is only a system call during which input waits,
 * so there it yields just often enough to notice a newcomer.
 */
public final class Spinner {
    /** A yield that takes this long has let another thread run. */
    private static final long SWITCH_NS = 2_500;

    /** The scheduler turns many yields down, so a core counts as shared for this many more. */
    private static final int DOUBTS = 64;

    private static final long LONE_INTERVAL_NS = 20_000;

    private int doubts = DOUBTS;
    private long lastYieldNs = System.nanoTime();

    @SuppressWarnings("ThreadPriorityCheck")
    public void pause() {
        long beforeNs = System.nanoTime();
        if (wantsToYield(beforeNs)) {
            Thread.yield();
            onYielded(beforeNs, System.nanoTime());
        }
    }

    boolean wantsToYield(long nowNs) {
        return doubts > 0 || nowNs - lastYieldNs >= LONE_INTERVAL_NS;
    }

    void onYielded(long beforeNs, long afterNs) {
        lastYieldNs = afterNs;
        doubts = afterNs - beforeNs >= SWITCH_NS ? DOUBTS : Math.max(0, doubts - 1);
    }
}
