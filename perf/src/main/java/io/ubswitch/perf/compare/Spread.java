package io.ubswitch.perf.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** The median and the range of a figure over the rounds. */
record Spread(double median, double min, double max) {
    private static final MathContext SHOWN_DIGITS = new MathContext(3);

    /** Empty if there are no values. */
    static Optional<Spread> of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        int count = sorted.length;
        if (count == 0) {
            return Optional.empty();
        }
        double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
        return Optional.of(new Spread(median, sorted[0], sorted[count - 1]));
    }

    /** Three significant digits at most, and no exponent. */
    static String digits(double value) {
        return BigDecimal.valueOf(value).round(SHOWN_DIGITS).stripTrailingZeros().toPlainString();
    }

    String format() {
        return "%s (%s to %s)".formatted(digits(median), digits(min), digits(max));
    }
}
