package io.ubswitch.ports;

/**
 * Decides how long a duty cycle may sleep in its {@link Poller}. After work it spins briefly, since
 * more usually follows and waking takes longer than a frame does. A thread with input that cannot
 * wake it then takes naps, which grow with the time that it has been idle.
 */
public final class Idler {
    private static final long SPIN_NS = 50_000;

    /** A nap adds at most this fraction to the silence before it. */
    private static final int NAPS_PER_SILENCE = 8;

    private final Spinner spinner = new Spinner();
    private final boolean neverSleeps;
    private final boolean naps;
    private long lastWorkNs;

    public Idler() {
        this(false);
    }

    public Idler(boolean neverSleeps) {
        this(neverSleeps, false);
    }

    public Idler(boolean neverSleeps, boolean naps) {
        this.neverSleeps = neverSleeps;
        this.naps = naps;
    }

    /** The timeout for the next poll, after a cycle that began at {@code nowNs}. */
    public long timeoutNs(int workCount, long nowNs, long deadlineNs) {
        if (workCount > 0) {
            lastWorkNs = nowNs;
            return 0;
        }
        boolean expectsMore = nowNs - lastWorkNs < SPIN_NS && !spinner.isCrowded();
        if (neverSleeps || expectsMore || deadlineNs <= nowNs) {
            spinner.pause();
            return 0;
        }
        long sleepNs = deadlineNs - nowNs;
        return naps ? Math.min(sleepNs, (nowNs - lastWorkNs) / NAPS_PER_SILENCE) : sleepNs;
    }
}
