package io.ubswitch.link;

/**
 * Notices within moments that the peer of a busy link has stopped answering, long before the link
 * is given up. Only a reply counts, so a path that has failed in one direction is noticed too.
 */
final class QuietWatch {
    /** Silence is counted in ticks that this side ran, so a pause of its own counts as one. */
    private static final int TICKS = 5;

    /** How many ticks the watch goes on after the last traffic. */
    private static final int LINGER_TICKS = 4 * TICKS;

    private final long tickNs;
    private long deadlineNs = Link.NO_DEADLINE;
    private int ticksLeft;
    private int silentTicks;
    private boolean isAnswered;

    QuietWatch(long quietNs) {
        tickNs = quietNs / TICKS;
    }

    void onTraffic() {
        ticksLeft = LINGER_TICKS;
    }

    void onAnswer() {
        isAnswered = true;
        silentTicks = 0;
    }

    boolean isQuiet() {
        return silentTicks >= TICKS;
    }

    /** Returns true if the peer should be polled now. */
    boolean tick(long nowNs) {
        if (tickNs == 0 || (ticksLeft <= 0 && silentTicks == 0)) {
            deadlineNs = Link.NO_DEADLINE;
            return false;
        }
        boolean isStarting = deadlineNs == Link.NO_DEADLINE;
        if (!isStarting && nowNs < deadlineNs) {
            return false;
        }
        deadlineNs = nowNs + tickNs;
        ticksLeft--;
        silentTicks = isStarting || isAnswered ? 0 : silentTicks + 1;
        isAnswered = false;
        return silentTicks > 0;
    }

    long nextDeadlineNs() {
        return deadlineNs;
    }
}
