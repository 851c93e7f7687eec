package io.ubswitch.perf.cli;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.PortType;
import io.ubswitch.config.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Reads and checks the values of flags, in the units that perftest gives them. */
public final class Arguments {
    private static final String NUMBER = "([0-9]{1,19}(?:\\.[0-9]{0,19})?|\\.[0-9]{1,19}) *";
    private static final String PREFIXES = "kmg";
    private static final long MAX_SECONDS = 30 * 86_400;

    private Arguments() {}

    /** Bytes, with K, M or G for a power of 1024. */
    public static final class Size implements ITypeConverter<Long> {
        private static final Pattern FORM = Pattern.compile(NUMBER + "(?:([kmg])i?)?b?");

        @Override
        public Long convert(String text) {
            return whole(scaled(text, FORM, 1024, "a size, such as 4096 or 64K"), text);
        }
    }

    /** A whole number, with k, M or G for a power of 1000. */
    public static final class Count implements ITypeConverter<Long> {
        private static final Pattern FORM = Pattern.compile(NUMBER + "([kmg])?");

        @Override
        public Long convert(String text) {
            return whole(scaled(text, FORM, 1000, "a count, such as 5000 or 2M"), text);
        }
    }

    /** Seconds, as nanoseconds. */
    public static final class Seconds implements ITypeConverter<Long> {
        private static final Pattern FORM = Pattern.compile(NUMBER + "()s?");

        @Override
        public Long convert(String text) {
            BigDecimal seconds = scaled(text, FORM, 1, "a number of seconds, such as 10 or 0.5");
            if (seconds.doubleValue() > MAX_SECONDS) {
                throw wrong(text, "is too long; the most is " + MAX_SECONDS + " seconds");
            }
            return seconds.movePointRight(9).longValue();
        }
    }

    /** A percentage, with or without its sign. */
    public static final class Percent implements ITypeConverter<Double> {
        private static final Pattern FORM = Pattern.compile(NUMBER + "()%?");

        @Override
        public Double convert(String text) {
            return scaled(text, FORM, 1, "a percentage, such as 1 or 0.5").doubleValue();
        }
    }

    /** Bits a second. A bare number is Gbit/s. */
    public static final class BitRate implements ITypeConverter<Long> {
        private static final Pattern FORM = Pattern.compile(NUMBER + "([kmg])(?:bit|bit/s|bps)?");

        @Override
        public Long convert(String text) {
            String expected = "a rate, such as 2.5 (in Gbit/s) or 100mbit";
            // A capital B, as in MBps, would mean bytes.
            if (text.contains("Bp")) {
                throw wrong(text, "is not " + expected);
            }
            String withUnit = text.matches(NUMBER) ? text + "gbit" : text;
            return whole(scaled(withUnit, FORM, 1000, expected), text);
        }
    }

    /** A fabric address. */
    public static final class Cna implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            int cna;
            try {
                cna = Values.cna(text);
            } catch (InvalidValueException wrong) {
                throw new TypeConversionException(wrong.getMessage());
            }
            if (cna == 0) {
                throw wrong(text, "is no host's CNA; use 0x000001 to 0xffffff");
            }
            return cna;
        }
    }

    /** A port type that an endpoint can attach to. */
    public static final class Type implements ITypeConverter<PortType> {
        @Override
        public PortType convert(String text) {
            for (PortType type : PortType.values()) {
                if (!type.hasDevice() && type.label().equalsIgnoreCase(text)) {
                    return type;
                }
            }
            throw wrong(text, "is not supported; the port types are udp, aeron and raw");
        }
    }

    /** A {@link Count} that fits an int. */
    public static int smallCount(String text) {
        long count = new Count().convert(text);
        if (count > Integer.MAX_VALUE) {
            throw wrong(text, "is too large");
        }
        return (int) count;
    }

    /** Lets a parser of config values read a flag. */
    public static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (InvalidValueException wrong) {
                throw new TypeConversionException(wrong.getMessage());
            }
        };
    }

    /** Returns a flag's value if it is in range. */
    public static long inRange(CommandSpec command, String flag, long value, long min, long max) {
        if (value < min || value > max) {
            throw refusal(
                    command,
                    "%s %d is out of range; use %d to %d".formatted(flag, value, min, max));
        }
        return value;
    }

    /** The constant that a flag's value names, in any letter case. */
    public static <E extends Enum<E>> E choice(
            CommandSpec command, String flag, String typed, Class<E> kind) {
        List<String> names = new ArrayList<>();
        for (E constant : kind.getEnumConstants()) {
            if (constant.name().equalsIgnoreCase(typed)) {
                return constant;
            }
            names.add(constant.name().toLowerCase(Locale.ROOT));
        }
        throw refusal(
                command,
                flag + " " + Values.quote(typed) + " is unknown; use " + String.join(", ", names));
    }

    /** The value of a flag that may be absent. */
    public static OptionalInt optional(@Nullable Integer value) {
        return value == null ? OptionalInt.empty() : OptionalInt.of(value);
    }

    /** Refuses the first of these flags that was given. The reason follows its name. */
    public static void forbid(CommandSpec command, String reason, String... flags) {
        for (String flag : flags) {
            if (isGiven(command, flag)) {
                throw refusal(command, flag + " " + reason);
            }
        }
    }

    public static boolean isGiven(CommandSpec command, String flag) {
        return command.commandLine().getParseResult().hasMatchedOption(flag);
    }

    public static ParameterException refusal(CommandSpec command, String message) {
        return new ParameterException(command.commandLine(), message);
    }

    private static BigDecimal scaled(String text, Pattern form, int base, String expected) {
        Matcher match = form.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!match.matches()) {
            throw wrong(text, "is not " + expected);
        }
        String prefix = match.group(2);
        int power = prefix == null || prefix.isEmpty() ? 0 : PREFIXES.indexOf(prefix) + 1;
        return new BigDecimal(match.group(1)).multiply(BigDecimal.valueOf(base).pow(power));
    }

    private static long whole(BigDecimal value, String text) {
        try {
            return value.longValueExact();
        } catch (ArithmeticException _) {
            throw wrong(text, "is too large, or not a whole number");
        }
    }

    private static TypeConversionException wrong(String text, String problem) {
        return new TypeConversionException(Values.quote(text) + " " + problem);
    }
}
