package io.ubswitch.perf.transfer;

import io.ubswitch.perf.cli.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The round trips of one round, and the columns of a latency test. */
final class Latencies {
    private static final long MAX_ROUND_TRIP_NS = TimeUnit.HOURS.toNanos(1);

    private final Histogram roundTripsNs = new Histogram(MAX_ROUND_TRIP_NS, 3);

    /** The messages in a round trip. */
    private final int legs;

    Latencies(Benchmark benchmark) {
        legs = benchmark.isPingPong() ? 2 : 1;
    }

    void record(long roundTripNs) {
        roundTripsNs.recordValue(Math.min(roundTripNs, MAX_ROUND_TRIP_NS));
    }

    Throughput throughput(long elapsedNs) {
        return new Throughput(roundTripsNs.getTotalCount() * legs, elapsedNs, 0);
    }

    List<Figure> figures(long bytes, long elapsedNs) {
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.count("iterations", roundTripsNs.getTotalCount()));
        figures.add(latency("min_us", (double) roundTripsNs.getMinValue()));
        figures.add(latency("max_us", (double) roundTripsNs.getMaxValue()));
        figures.add(percentile("p50_us", 50));
        figures.add(latency("mean_us", roundTripsNs.getMean()));
        figures.add(latency("stdev_us", roundTripsNs.getStdDeviation()));
        figures.add(percentile("p99_us", 99));
        figures.add(percentile("p999_us", 99.9));
        figures.addAll(throughput(elapsedNs).means(bytes));
        return figures;
    }

    private Figure percentile(String key, double percent) {
        return latency(key, (double) roundTripsNs.getValueAtPercentile(percent));
    }

    private Figure latency(String key, double roundTripNs) {
        return Figure.micros(key, roundTripNs / legs);
    }
}
