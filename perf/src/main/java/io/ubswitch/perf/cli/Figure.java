package io.ubswitch.perf.cli;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * One value of a result.
 *
 * @param key its name in JSON, and the heading of its column
 * @param text a JSON number, or a word
 */
public record Figure(String key, String text) {
    private static final int DECIMALS = 2;
    private static final MathContext SMALL_VALUE_DIGITS = new MathContext(4);
    private static final double NS_PER_US = 1000;

    public static Figure count(String key, long value) {
        return new Figure(key, Long.toString(value));
    }

    /** One of a few fixed lower-case words. */
    public static Figure word(String key, String word) {
        return new Figure(key, word);
    }

    /** Two decimals; below 1, four significant digits, so that nothing rounds to 0. */
    public static Figure measure(String key, double value) {
        BigDecimal rounded = BigDecimal.valueOf(value);
        if (Math.abs(value) < 1) {
            rounded = rounded.round(SMALL_VALUE_DIGITS);
        }
        int decimals = Math.abs(value) < 1 ? Math.max(DECIMALS, rounded.scale()) : DECIMALS;
        return new Figure(key, rounded.setScale(decimals, RoundingMode.HALF_UP).toPlainString());
    }

    public static Figure micros(String key, double ns) {
        return measure(key, ns / NS_PER_US);
    }

    String json() {
        return Character.isLetter(text.charAt(0)) ? '"' + text + '"' : text;
    }
}
