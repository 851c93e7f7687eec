package io.ubswitch.perf.forward;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** Counts what was sent and what arrived in one run. */
final class Tally {
    private static final long MAX_LATENCY_NS = TimeUnit.HOURS.toNanos(1);

    /** A frame that is this many behind the last one sent can no longer be told from a copy. */
    static final int REMEMBERED_FRAMES = 1 << 24;

    private static final int WORDS = REMEMBERED_FRAMES / Long.SIZE;

    /** A ring with a bit for each frame, set once it has arrived. */
    private final long[] arrived = new long[WORDS];

    private final Histogram latenciesNs = new Histogram(MAX_LATENCY_NS, 3);
    private final long firstSerial;
    private long sent;
    private long received;
    private long receivedBytes;
    private long settled;

    /** Frames with a serial number before the first are late ones of another run. */
    Tally(long firstSerial) {
        this.firstSerial = firstSerial;
    }

    long nextSerial() {
        return firstSerial + sent;
    }

    void onSent(int frames) {
        for (long word = (sent + Long.SIZE - 1) / Long.SIZE;
                word * Long.SIZE < sent + frames;
                word++) {
            arrived[(int) word & (WORDS - 1)] = 0;
        }
        sent += frames;
    }

    /** Returns whether the frame is one of this run that had not arrived before. */
    boolean onArrival(long serial, int length) {
        long index = serial - firstSerial;
        if (index < 0 || index >= sent || !markArrived(index)) {
            return false;
        }
        received++;
        receivedBytes += length;
        settled = Math.max(settled, index + 1);
        return true;
    }

    void recordLatency(long latencyNs, long samples) {
        latenciesNs.recordValueWithCount(Math.clamp(latencyNs, 0, MAX_LATENCY_NS), samples);
    }

    /** Frees the window of frames that may never arrive. They still count if they do. */
    void writeOff() {
        settled = sent;
    }

    long sent() {
        return sent;
    }

    long received() {
        return received;
    }

    long receivedBytes() {
        return receivedBytes;
    }

    /** A frame that a later one has overtaken takes no room in the window. */
    long inFlight() {
        return sent - settled;
    }

    Histogram latenciesNs() {
        return latenciesNs;
    }

    private boolean markArrived(long index) {
        long word = index / Long.SIZE;
        int place = (int) word & (WORDS - 1);
        long bit = 1L << (index & (Long.SIZE - 1));
        if ((sent - 1) / Long.SIZE - word >= WORDS || (arrived[place] & bit) != 0) {
            return false;
        }
        arrived[place] |= bit;
        return true;
    }
}
