package io.ubswitch.perf.forward;

import io.ubswitch.perf.cli.Figure;
import java.util.ArrayList;
import java.util.List;

/** The rows that {@code ubperf forward} prints. */
final class Columns {
    private Columns() {}

    static List<Figure> ofRun(Load load, Result result) {
        List<Figure> row = new ArrayList<>();
        row.add(bytes(load));
        row.add(Figure.count("sent", result.sent()));
        row.add(Figure.count("lost", result.lost()));
        row.add(Figure.count("sink_drops", result.sinkDrops()));
        row.addAll(rates(result.framesPerSecond(), result.bitsPerSecond()));
        row.addAll(latencies(result));
        row.add(Figure.measure("held_back_pct", 100 * result.heldBackShare()));
        if (load.isPaced()) {
            row.add(Figure.count("unsent", result.unsent()));
            row.add(Figure.micros("max_lag_us", (double) result.longestLagNs()));
        }
        return row;
    }

    static List<Figure> ofSearch(Load load, RateSearch.Finding finding) {
        double rate = (double) finding.framesPerSecond();
        List<Figure> row = new ArrayList<>();
        row.add(bytes(load));
        row.addAll(rates(rate, rate * load.sizes().meanBytes() * Byte.SIZE));
        row.addAll(latencies(finding.result()));
        row.add(Figure.count("trials", finding.trials()));
        row.add(Figure.word("limit", finding.limit().label()));
        return row;
    }

    private static Figure bytes(Load load) {
        return Figure.count("bytes", Math.round(load.sizes().meanBytes()));
    }

    private static List<Figure> rates(double framesPerSecond, double bitsPerSecond) {
        return List.of(
                Figure.measure("frames_per_s", framesPerSecond),
                Figure.measure("gbit_per_s", bitsPerSecond / 1e9));
    }

    private static List<Figure> latencies(Result result) {
        return List.of(
                Figure.micros("p50_us", (double) result.latencyNs(50)),
                Figure.micros("p99_us", (double) result.latencyNs(99)),
                Figure.micros("p999_us", (double) result.latencyNs(99.9)),
                Figure.micros("max_us", (double) result.latencyNs(100)));
    }
}
