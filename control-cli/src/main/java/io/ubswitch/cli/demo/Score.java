package io.ubswitch.cli.demo;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** What one operation achieved in one {@link Series}. */
final class Score {
    private static final long MAX_LATENCY_NS = TimeUnit.HOURS.toNanos(1);

    private final Histogram latenciesNs = new Histogram(MAX_LATENCY_NS, 3);
    private long checkedBytes;
    private long wrongBytes;
    private long timedBytes;
    private long timedNs;

    void addCheck(long bytes, long wrong) {
        checkedBytes += bytes;
        wrongBytes += wrong;
    }

    void addTime(long bytes, long elapsedNs) {
        timedBytes += bytes;
        timedNs += elapsedNs;
    }

    void addLatency(long ns) {
        latenciesNs.recordValue(Math.min(ns, MAX_LATENCY_NS));
    }

    /** Forgets the times so far, but not the checks. */
    void restartClock() {
        timedBytes = 0;
        timedNs = 0;
        latenciesNs.reset();
    }

    long checkedBytes() {
        return checkedBytes;
    }

    long wrongBytes() {
        return wrongBytes;
    }

    double bytesPerSecond() {
        return timedBytes * 1e9 / timedNs;
    }

    double latencyUs(double percentile) {
        return latenciesNs.getValueAtPercentile(percentile) / 1e3;
    }
}
