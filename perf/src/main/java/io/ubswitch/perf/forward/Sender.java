package io.ubswitch.perf.forward;

import io.ubswitch.link.Link;
import org.jspecify.annotations.Nullable;

/**
 * Decides which frames of one run leave when, and which are timed. A paced frame is timed from when
 * it was due, so a stall shows in every frame that it delays: there is no coordinated omission.
 */
final class Sender {
    private static final int GSO_SEGMENTS = 64;
    private static final int GSO_BYTES = 65_507;
    private static final int BATCHES_PER_WINDOW = 4;

    /** Above this rate, only a sample of paced frames is timed. */
    private static final long MAX_TIMED_PER_SECOND = 500_000;

    private static final int MAX_UNSENT_STEPS = 10_000;

    private final TestFrames frames;
    private final Tally tally;
    private final int window;
    private final int batchFrames;
    private final int timedEvery;
    private final @Nullable Timetable timetable;
    private final long endNs;
    private final long giveUpNs;

    private boolean isHeldBack;
    private long longestLagNs;

    /** Paced frames that are late may still leave for {@code graceNs} after the end. */
    Sender(
            Load load,
            int batchFrames,
            TestFrames frames,
            Tally tally,
            long startNs,
            long durationNs,
            long graceNs) {
        this.frames = frames;
        this.tally = tally;
        this.batchFrames = batchFrames;
        window = load.window();
        timetable = load.isPaced() ? new Timetable(load, startNs, durationNs) : null;
        endNs = startNs + durationNs;
        giveUpNs = endNs + graceNs;
        // An odd stride times every place in a batch in turn.
        int stride =
                load.isPaced()
                        ? (int) Math.ceilDiv(load.framesPerSecond(), MAX_TIMED_PER_SECOND)
                        : batchFrames;
        timedEvery = stride | 1;
    }

    /** The frames that fill one GSO message, if the window has room for several such. */
    static int batchFrames(Load load, boolean packsFrames) {
        int most = packsFrames ? TestFrames.MAX_BATCH : GSO_SEGMENTS;
        int fitting = (int) (GSO_BYTES / load.sizes().meanBytes());
        return Math.clamp(Math.min(fitting, load.window() / BATCHES_PER_WINDOW), 1, most);
    }

    boolean isDone(long nowNs) {
        return tally.sent() > 0
                && (timetable == null ? nowNs >= endNs : unsent() == 0 || nowNs >= giveUpNs);
    }

    /** Hands the link at most one batch, and returns its size. */
    int send(Link link, long nowNs) {
        long room = window - tally.inFlight();
        long wanted = batchFrames;
        if (timetable != null) {
            wanted = Math.min(wanted, timetable.dueBy(nowNs) - tally.sent());
            longestLagNs = Math.max(longestLagNs, nowNs - timetable.dueNs(tally.sent()));
        } else if (room < batchFrames) {
            room = 0; // Part of a batch costs as much as a whole one.
        }
        int allowed = (int) Math.min(wanted, room);
        int count = allowed > 0 && frames.nextFits(link) ? sendBatch(link, allowed, nowNs) : 0;
        isHeldBack = count < wanted;
        return count;
    }

    /** Whether the last {@link #send} stopped for the window, or for the link's credit. */
    boolean isHeldBack() {
        return isHeldBack;
    }

    /** When there is more to send, unless an arrival allows it sooner. */
    long nextDueNs() {
        if (timetable == null || isHeldBack) {
            return timetable == null ? endNs : giveUpNs;
        }
        return timetable.dueNs(tally.sent());
    }

    long longestLagNs() {
        return longestLagNs;
    }

    long unsent() {
        return timetable == null ? 0 : timetable.frames() - tally.sent();
    }

    /** Frames that never left have waited until now at least, and the percentiles must say so. */
    void timeUnsent(long nowNs) {
        if (timetable != null) {
            long samples = Math.ceilDiv(unsent(), timedEvery);
            long step = Math.ceilDiv(samples, MAX_UNSENT_STEPS);
            for (long sample = 0; sample < samples; sample += step) {
                long dueNs = timetable.dueNs(tally.sent() + sample * timedEvery);
                tally.recordLatency(nowNs - dueNs, Math.min(step, samples - sample));
            }
        }
    }

    private int sendBatch(Link link, int most, long nowNs) {
        frames.prepare(most, tally.nextSerial());
        long first = tally.sent();
        for (int place = Math.floorMod(-first, timedEvery); place < most; place += timedEvery) {
            frames.setTime(place, timetable == null ? nowNs : timetable.dueNs(first + place));
        }
        int count = frames.send(link, most);
        tally.onSent(count);
        return count;
    }
}
