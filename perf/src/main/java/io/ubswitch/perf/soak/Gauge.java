package io.ubswitch.perf.soak;

import io.ubswitch.lab.report.Units;
import java.util.Locale;

/** What is watched for growth, and how much of it is no leak. */
enum Gauge {
    HEAP("Live heap", Units.BYTES, 2 << 20, 0.1),
    /** Compiled code and the pages of queues become resident as they are first needed. */
    NATIVE("Native memory", Units.BYTES, 16 << 20, 0.1),
    DESCRIPTORS("Descriptors", Units.COUNT, 4, 0),
    THREADS("Threads", Units.COUNT, 3, 0),
    DISK("Disk: journal and log", Units.BYTES, 8 << 20, 0),
    /** It fills by design, so only its limit is held. */
    RECORDER("Disk: flight recorder", Units.BYTES, 100 << 20, 0),
    P99("99th percentile of latency, without faults", Units.TIME, 5_000_000, 2);

    final String title;
    final Units units;
    private final long slack;
    private final double share;

    Gauge(String title, Units units, long slack, double share) {
        this.title = title;
        this.units = units;
        this.slack = slack;
        this.share = share;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    double allowanceOver(long start) {
        return (double) slack + share * (double) start;
    }
}
