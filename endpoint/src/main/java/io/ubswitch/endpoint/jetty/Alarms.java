package io.ubswitch.endpoint.jetty;

import static io.ubswitch.link.Link.NO_DEADLINE;

import java.util.ArrayDeque;

/** The completion events of an endpoint's JFCs (section 8.2.3): at once, by count, or by timer. */
public final class Alarms {
    /** One JFC's. It rings once for each arming. */
    public final class Alarm {
        private final Completions completions;
        private final int count;
        private final long delayNs;
        private final Runnable bell;
        private boolean isArmed;
        private boolean wantsSolicited;
        private boolean isTimed;
        private int seen;
        private long dueNs;

        private Alarm(Completions completions, int count, long delayNs, Runnable bell) {
            this.completions = completions;
            this.count = count;
            this.delayNs = delayNs;
            this.bell = bell;
        }

        /** Entries that wait count too, so none can slip in between a poll and this. */
        public void arm(boolean solicitedOnly) {
            isArmed = true;
            wantsSolicited = solicitedOnly;
            seen = 0;
            if (!solicitedOnly && completions.hasEntry()) {
                count(completions.size());
            }
        }

        private void onEntry(Work work) {
            boolean isUrgent =
                    work.hasFailed() || (work.opcode == Work.RECEIVE && work.isSolicited);
            if (isArmed && isUrgent) {
                ring();
            } else if (isArmed && !wantsSolicited) {
                count(1);
            }
        }

        private void count(int entries) {
            boolean isFirst = seen == 0;
            seen += entries;
            if (seen >= count) {
                ring();
            } else if (isFirst) {
                dueNs = NO_DEADLINE;
                if (!isTimed) {
                    isTimed = true;
                    timed.addLast(this);
                }
            }
        }

        private void ring() {
            isArmed = false;
            seen = 0;
            bell.run();
        }

        private long poll(long nowNs) {
            dueNs = dueNs == NO_DEADLINE ? nowNs + delayNs : dueNs;
            if (seen > 0 && nowNs >= dueNs) {
                ring();
            }
            isTimed = seen > 0;
            return isTimed ? dueNs : NO_DEADLINE;
        }
    }

    private final ArrayDeque<Alarm> timed = new ArrayDeque<>();

    /** The bell rings after so many completions, or so long after the first of them. */
    public Alarm watch(Completions completions, int count, long delayNs, Runnable bell) {
        var alarm = new Alarm(completions, count, delayNs, bell);
        completions.watch(alarm::onEntry);
        return alarm;
    }

    /** Runs the timers, and returns the next deadline. */
    public long poll(long nowNs) {
        long deadlineNs = NO_DEADLINE;
        for (int left = timed.size(); left > 0; left--) {
            Alarm alarm = timed.removeFirst();
            deadlineNs = Math.min(deadlineNs, alarm.poll(nowNs));
            if (alarm.isTimed) {
                timed.addLast(alarm);
            }
        }
        return deadlineNs;
    }
}
