package io.ubswitch.perf.forward;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** Counts what was sent and what arrived in one run. */
final class Tally {
    private static final long MAX_LATENCY_NS = TimeUnit.HOURS.toNanos(1);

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
        sent += frames;
    }

    /** Returns whether the frame is one of this run. */
    boolean onArrival(long serial, int length) {
        long index = serial - firstSerial;
        if (index < 0 || index >= sent) {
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
}
