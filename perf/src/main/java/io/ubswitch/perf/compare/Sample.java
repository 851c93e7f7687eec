package io.ubswitch.perf.compare;

import java.util.Map;
import java.util.Objects;

/** What one contender reached in one round. */
record Sample(Map<Metric, Double> values) {
    double get(Metric metric) {
        return Objects.requireNonNull(values.get(metric), metric.key());
    }

    boolean has(Metric metric) {
        return values.containsKey(metric);
    }
}
