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

    /** A yield that takes this long went to a thread that keeps the core for its whole slice. */
    private static final long LEAST_SLICE_NS = 500_000;

    /** More than this is a pause of the process, which says nothing of the core. */
    private static final long MOST_SLICE_NS = 4_000_000;

    /** The core is crowded while lost slices take more than one part in this many. */
    private static final int LOSS_PARTS = 32;

    /** Two slices, so that a passing collector or compiler does not count. */
    private static final long FORGIVEN_NS = 2 * MOST_SLICE_NS * LOSS_PARTS;

    private int doubts = DOUBTS;
    private long lastYieldNs = System.nanoTime();
    private long crowdingNs;

    @SuppressWarnings("ThreadPriorityCheck")
    public void pause() {
        long beforeNs = System.nanoTime();
        if (wantsToYield(beforeNs)) {
            Thread.yield();
            onYielded(beforeNs, System.nanoTime());
        }
    }

    /**
     * Whether sleeping is quicker than spinning: input wakes a sleeper, but not one who yielded.
     */
    boolean isCrowded() {
        return crowdingNs > FORGIVEN_NS && isCrowdedAt(System.nanoTime());
    }

    boolean isCrowdedAt(long nowNs) {
        return crowdingNs - (nowNs - lastYieldNs) > FORGIVEN_NS;
    }

    boolean wantsToYield(long nowNs) {
        return doubts > 0 || nowNs - lastYieldNs >= LONE_INTERVAL_NS;
    }

    void onYielded(long beforeNs, long afterNs) {
        long lengthNs = afterNs - beforeNs;
        crowdingNs = Math.max(0, crowdingNs - Math.max(0, afterNs - lastYieldNs));
        if (lengthNs >= LEAST_SLICE_NS) {
            crowdingNs += Math.min(lengthNs, MOST_SLICE_NS) * LOSS_PARTS;
        }
        lastYieldNs = afterNs;
        doubts = lengthNs >= SWITCH_NS ? DOUBTS : Math.max(0, doubts - 1);
    }
}
