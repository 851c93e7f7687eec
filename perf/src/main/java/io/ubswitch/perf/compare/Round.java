package io.ubswitch.perf.compare;

import java.util.Map;
import java.util.OptionalDouble;

/**
 * One turn of each contender.
 *
 * @param steal the stolen share of the CPUs' time, in the turn that lost most
 * @param isKept whether it counts for the result
 */
record Round(Map<Entrant, Sample> samples, double steal, boolean isKept) {
    static final double MAX_STEAL = 0.05;

    boolean isDisturbed() {
        return steal > MAX_STEAL;
    }

    OptionalDouble value(Entrant entrant, Metric metric) {
        Sample sample = samples.get(entrant);
        return sample != null && sample.has(metric)
                ? OptionalDouble.of(sample.get(metric))
                : OptionalDouble.empty();
    }

    Round kept() {
        return new Round(samples, steal, true);
    }
}
