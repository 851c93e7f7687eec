package io.ubswitch.perf.forward;

import io.ubswitch.perf.cli.Figure;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** Counts what was sent and what arrived in one run. */
final class Tally {
    private static final long MAX_LATENCY_NS = TimeUnit.HOURS.toNanos(1);
    private static final double NS_PER_S = 1e9;

    private final Histogram latenciesNs = new Histogram(MAX_LATENCY_NS, 3);
    private long firstSerial;
    private long sent;
    private long received;
    private long settled;
    private long startNs;
    private long lastArrivalNs;

    // The frames of a burst mostly have one latency, and are recorded together.
    private long runLatencyNs;
    private long runFrames;

    /** Frames with a serial number before the first belong to no run. */
    Tally(long firstSerial) {
        this.firstSerial = firstSerial;
    }

    /** Begins a run, which late frames of the last one do not disturb. */
    void restart(long nowNs) {
        firstSerial += sent;
        sent = 0;
        received = 0;
        settled = 0;
        runFrames = 0;
        startNs = nowNs;
        lastArrivalNs = nowNs;
        latenciesNs.reset();
    }

    /** Counts a frame as sent, and returns its serial number. */
    long nextSerial() {
        return firstSerial + sent++;
    }

    void onArrival(long serial, long sentNs, long nowNs) {
        long index = serial - firstSerial;
        if (index < 0 || index >= sent) {
            return;
        }
        received++;
        settled = Math.max(settled, index + 1);
        lastArrivalNs = nowNs;
        if (nowNs - sentNs != runLatencyNs) {
            recordRun();
            runLatencyNs = nowNs - sentNs;
        }
        runFrames++;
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

    /** A frame that a later one has overtaken takes no room in the window. */
    long inFlight() {
        return sent - settled;
    }

    /** The run lasts until its last frame arrives, if that is after the sending time. */
    List<Figure> figures(int frameBytes, long sendingNs, long sinkDrops) {
        recordRun();
        double framesPerSecond = received * NS_PER_S / Math.max(sendingNs, lastArrivalNs - startNs);
        return List.of(
                Figure.count("bytes", frameBytes),
                Figure.count("sent", sent),
                Figure.count("lost", sent - received),
                Figure.count("sink_drops", sinkDrops),
                Figure.measure("frames_per_s", framesPerSecond),
                Figure.measure("gbit_per_s", framesPerSecond * frameBytes * Byte.SIZE / 1e9),
                Figure.micros("p50_us", (double) latenciesNs.getValueAtPercentile(50)),
                Figure.micros("p99_us", (double) latenciesNs.getValueAtPercentile(99)),
                Figure.micros("p999_us", (double) latenciesNs.getValueAtPercentile(99.9)),
                Figure.micros("max_us", (double) latenciesNs.getMaxValue()));
    }

    private void recordRun() {
        if (runFrames > 0) {
            latenciesNs.recordValueWithCount(
                    Math.clamp(runLatencyNs, 0, MAX_LATENCY_NS), runFrames);
            runFrames = 0;
        }
    }
}
