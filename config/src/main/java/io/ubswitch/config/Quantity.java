package io.ubswitch.config;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Numbers with units: {@code 500ms}, {@code 1 Gbps}, {@code 2MiB}. */
public enum Quantity {
    /** In nanoseconds. */
    DURATION(
            "a duration",
            "500ms or 3s",
            new Unit(1, "ns"),
            new Unit(1_000, "us", "µs", "μs", "usec", "microsecond", "microseconds"),
            new Unit(1_000_000, "ms", "msec", "millis", "millisecond", "milliseconds"),
            new Unit(1_000_000_000, "s", "sec", "secs", "second", "seconds"),
            new Unit(60_000_000_000L, "min", "m", "mins", "minute", "minutes"),
            new Unit(3_600_000_000_000L, "h", "hr", "hour", "hours")),

    /** In bits per second. */
    RATE(
            "a rate",
            "100mbit or 1.5gbit",
            Unit.bitRate(1, ""),
            Unit.bitRate(1_000, "k"),
            Unit.bitRate(1_000_000, "m"),
            Unit.bitRate(1_000_000_000, "g"),
            Unit.bitRate(1_000_000_000_000L, "t")),

    /** In bytes. A kB is taken for a KiB, as is usual for memory. */
    SIZE(
            "a size",
            "64KiB or 2MiB",
            new Unit(1, "B", "", "byte", "bytes"),
            new Unit(1 << 10, "KiB", "k", "ki", "kb"),
            new Unit(1 << 20, "MiB", "m", "mi", "mb"),
            new Unit(1 << 30, "GiB", "g", "gi", "gb"));

    private static final Pattern NUMBER_AND_UNIT =
            Pattern.compile(
                    "\\+?([0-9]{1,20}(?:\\.[0-9]{0,20})?(?:[eE]\\+?[0-9]{1,2})?|\\.[0-9]{1,20})"
                            + " *(\\S*)");

    /** A capital B, as in MB/s and MBps, means bytes. */
    private static final Pattern BYTE_RATE = Pattern.compile("[kKmMgGtT]?B(?:/[sS]|ps)");

    /** The first spelling is the one that is written. */
    private record Unit(long size, List<String> spellings) {
        Unit(long size, String... spellings) {
            this(size, List.of(spellings));
        }

        static Unit bitRate(long size, String prefix) {
            return new Unit(
                    size,
                    Stream.of("bit", "bits", "bit/s", "bits/s", "bps", "b/s", "")
                            .map(prefix::concat)
                            .toList());
        }
    }

    private final String noun;
    private final String examples;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Unit> units;

    Quantity(String noun, String examples, Unit... units) {
        this.noun = noun;
        this.examples = examples;
        this.units = List.of(units);
    }

    public long parse(String text, long min, long max) {
        Matcher match = NUMBER_AND_UNIT.matcher(text.replace("_", ""));
        long unitSize = match.matches() ? sizeOf(match.group(2)) : 0;
        if (unitSize == 0) {
            throw new InvalidValueException(
                    text, "is not " + noun + "; write a number and a unit, as in " + examples);
        }
        BigDecimal value = new BigDecimal(match.group(1)).multiply(BigDecimal.valueOf(unitSize));
        if (value.compareTo(BigDecimal.valueOf(min)) < 0
                || value.compareTo(BigDecimal.valueOf(max)) > 0) {
            throw new InvalidValueException(
                    text, "is out of range; use " + format(min) + " to " + format(max));
        }
        return value.setScale(0, RoundingMode.HALF_UP).longValueExact();
    }

    private long sizeOf(String spelling) {
        int factor = this == RATE && BYTE_RATE.matcher(spelling).matches() ? Byte.SIZE : 1;
        return units.stream()
                .filter(unit -> unit.spellings().stream().anyMatch(spelling::equalsIgnoreCase))
                .mapToLong(unit -> unit.size() * factor)
                .findFirst()
                .orElse(0);
    }

    /** In the largest unit that loses nothing. */
    public String format(long value) {
        Unit best = units.getFirst();
        for (Unit unit : units) {
            if (value != 0 && value % unit.size() == 0) {
                best = unit;
            }
        }
        return value / best.size() + best.spellings().getFirst();
    }
}
