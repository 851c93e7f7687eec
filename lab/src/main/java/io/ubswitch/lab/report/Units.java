package io.ubswitch.lab.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Writes amounts with four digits at most. Each unit is a thousand of the one before. */
public enum Units {
    TIME(" ns", " µs", " ms", " s"),
    RATE(" b/s", " kb/s", " Mb/s", " Gb/s", " Tb/s"),
    BYTES(" B", " kB", " MB", " GB", " TB"),
    COUNT("", " k", " M", " G");

    private static final MathContext DIGITS = new MathContext(4);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> names;

    Units(String... names) {
        this.names = List.of(names);
    }

    public static double bitsPerSecond(long bytes, long ns) {
        return bytes * 8e9 / Math.max(1, ns);
    }

    public String of(double amount) {
        int unit = 0;
        BigDecimal value = BigDecimal.valueOf(amount).round(DIGITS);
        for (; value.doubleValue() >= 1000 && unit < names.size() - 1; unit++) {
            value = value.movePointLeft(3);
        }
        return value.stripTrailingZeros().toPlainString() + names.get(unit);
    }
}
