package io.ubswitch.perf.soak;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** One gauge of one process, sampled at each rest. */
record Series(String process, Gauge gauge, List<Sample> samples) {
    record Sample(long atNs, int life, long value) {}

    /** From the best to the worst. */
    enum Verdict {
        TOO_SHORT,
        FLAT,
        GROWS;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The values are the medians of the first and the last third after warm-up. */
    record Trend(Verdict verdict, long from, long to) {}

    private static final long WARM_UP_NS = TimeUnit.MINUTES.toNanos(1);
    private static final long LEAST_SPAN_NS = TimeUnit.MINUTES.toNanos(3);
    private static final int LEAST_SAMPLES = 9;

    /** That of its worst life, and among equals that of its longest. */
    Trend trend() {
        long peak = samples.stream().mapToLong(Sample::value).max().orElse(0);
        if (gauge == Gauge.RECORDER && (double) peak > gauge.allowanceOver(0)) {
            return new Trend(Verdict.GROWS, samples.getFirst().value, peak);
        }
        return samples.stream().collect(Collectors.groupingBy(Sample::life)).values().stream()
                .sorted(Comparator.comparingInt(life -> -life.size()))
                .map(this::trendOf)
                .max(Comparator.comparing(Trend::verdict))
                .orElseThrow();
    }

    /** A leak goes on, so a single step between two thirds is none. */
    private Trend trendOf(List<Sample> life) {
        long startNs = life.getFirst().atNs;
        long spanNs = life.getLast().atNs - startNs;
        long warmNs = startNs + Math.max(WARM_UP_NS, spanNs / 4);
        List<Sample> warm = life.stream().filter(sample -> sample.atNs >= warmNs).toList();
        if (warm.size() < LEAST_SAMPLES || startNs + spanNs - warmNs < LEAST_SPAN_NS) {
            return new Trend(Verdict.TOO_SHORT, life.getFirst().value, life.getLast().value);
        }
        int third = warm.size() / 3;
        long first = median(warm.subList(0, third));
        long middle = median(warm.subList(third, warm.size() - third));
        long last = median(warm.subList(warm.size() - third, warm.size()));
        double allowance = gauge.allowanceOver(first);
        boolean grows =
                (double) (last - first) > allowance
                        && (double) Math.min(middle - first, last - middle) > allowance / 4;
        return new Trend(grows ? Verdict.GROWS : Verdict.FLAT, first, last);
    }

    private static long median(List<Sample> part) {
        return part.stream().mapToLong(Sample::value).sorted().toArray()[part.size() / 2];
    }
}
