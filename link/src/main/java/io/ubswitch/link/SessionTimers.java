package io.ubswitch.link;

/** Decides when a session sends a status that nothing else forces, and when its peer is dead. */
final class SessionTimers {
    private final LinkSettings settings;
    private long tickDeadlineNs;
    private long ackDeadlineNs = Link.NO_DEADLINE;
    private long pollDeadlineNs = Link.NO_DEADLINE;
    private long pollIntervalNs;

    /** Silence is counted in ticks that this side ran, so a pause of its own counts as one. */
    private int ticksSinceHeard;

    SessionTimers(LinkSettings settings) {
        this.settings = settings;
    }

    void onHeard() {
        ticksSinceHeard = 0;
    }

    void onProgress() {
        pollDeadlineNs = Link.NO_DEADLINE;
    }

    /** Returns true once in each keep-alive interval. */
    boolean tick(long nowNs) {
        if (nowNs < tickDeadlineNs) {
            return false;
        }
        tickDeadlineNs = nowNs + settings.keepAliveNs();
        ticksSinceHeard++;
        return true;
    }

    boolean isPeerQuiet() {
        return ticksSinceHeard > 1;
    }

    boolean hasMissedKeepAlives() {
        return ticksSinceHeard > 2;
    }

    boolean isPeerDead() {
        return (ticksSinceHeard - 1) * settings.keepAliveNs() >= settings.timeoutNs();
    }

    /** Polls come at doubling intervals for as long as the sender waits without progress. */
    boolean isPollDue(boolean isWaiting, long nowNs) {
        if (!isWaiting) {
            pollDeadlineNs = Link.NO_DEADLINE;
            return false;
        }
        boolean isDue = nowNs >= pollDeadlineNs;
        if (isDue || pollDeadlineNs == Link.NO_DEADLINE) {
            pollIntervalNs =
                    Math.min(
                            2 * (isDue ? pollIntervalNs : settings.ackDelayNs()),
                            settings.keepAliveNs());
            pollDeadlineNs = nowNs + pollIntervalNs;
        }
        return isDue;
    }

    boolean isDelayedAckDue(boolean isOwed, long nowNs) {
        if (!isOwed) {
            ackDeadlineNs = Link.NO_DEADLINE;
        } else if (ackDeadlineNs == Link.NO_DEADLINE) {
            ackDeadlineNs = nowNs + settings.ackDelayNs();
        }
        return nowNs >= ackDeadlineNs;
    }

    void onStatusSent() {
        ackDeadlineNs = Link.NO_DEADLINE;
    }

    long nextDeadlineNs() {
        return Math.min(tickDeadlineNs, Math.min(ackDeadlineNs, pollDeadlineNs));
    }
}
