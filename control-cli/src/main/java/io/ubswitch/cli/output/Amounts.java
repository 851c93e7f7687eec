package io.ubswitch.cli.output;

import java.util.Locale;

/** Measurements in a few characters, for tables. */
public final class Amounts {
    private static final String PREFIXES = "kMGTPE";
    private static final double ROUNDS_TO_A_THOUSAND = 999.5;

    private Amounts() {}

    /** As in 0, 2.5, 950, 1.25k and 40.0M. */
    public static String scaled(double value) {
        int power = 0;
        double rest = value;
        for (; rest >= ROUNDS_TO_A_THOUSAND && power < PREFIXES.length(); power++) {
            rest /= 1000;
        }
        if (power == 0) {
            return format(rest >= 10 || rest == Math.rint(rest) ? "%.0f" : "%.1f", rest);
        }
        return threeDigits(rest) + PREFIXES.charAt(power - 1);
    }

    /** As in 85.0us, 1.25ms, 12.0s and 3h05m. */
    public static String duration(long ns) {
        long seconds = ns / 1_000_000_000;
        if (seconds >= 3600) {
            return "%dh%02dm".formatted(seconds / 3600, seconds / 60 % 60);
        } else if (seconds >= 60) {
            return "%dm%02ds".formatted(seconds / 60, seconds % 60);
        } else if (ns >= ROUNDS_TO_A_THOUSAND * 1e6) {
            return threeDigits((double) ns / 1e9) + "s";
        }
        return ns >= ROUNDS_TO_A_THOUSAND * 1e3
                ? threeDigits((double) ns / 1e6) + "ms"
                : threeDigits((double) ns / 1e3) + "us";
    }

    private static String threeDigits(double value) {
        return format(value >= 99.95 ? "%.0f" : value >= 9.995 ? "%.1f" : "%.2f", value);
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
