package io.ubswitch.perf.transfer;

import io.ubswitch.perf.cli.Figure;
import java.util.List;

/** How many messages completed in how long. */
record Throughput(long messages, long elapsedNs, long peakBytesPerSecond) {
    static final Throughput NONE = new Throughput(0, 0, 0);

    private static final double MIB = 1 << 20;

    /** With the messages that went the other way meanwhile. */
    Throughput plus(Throughput other) {
        return new Throughput(
                messages + other.messages,
                Math.max(elapsedNs, other.elapsedNs),
                peakBytesPerSecond + other.peakBytesPerSecond);
    }

    /** A run too short to have a peak has its mean for one. */
    Figure peak(long bytes) {
        double peak = Math.max(messagesPerSecond() * bytes, (double) peakBytesPerSecond);
        return Figure.measure("peak_mib_per_s", peak / MIB);
    }

    List<Figure> means(long bytes) {
        return List.of(
                Figure.measure("mib_per_s", messagesPerSecond() * bytes / MIB),
                Figure.measure("mpps", messagesPerSecond() / 1e6));
    }

    private double messagesPerSecond() {
        return messages * 1e9 / Math.max(1, elapsedNs);
    }
}
