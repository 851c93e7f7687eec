package io.ubswitch.config;

import java.math.BigInteger;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads numbers, names and switches as people type them, in files and on command lines. */
public final class Values {
    private static final int MAX_NAME_LENGTH = 64;
    private static final int MAX_QUOTED_LENGTH = 80;
    private static final int MAX_CNA = 0xFF_FFFF;

    private static final Pattern INTEGER =
            Pattern.compile("0[xX]([0-9a-fA-F]{1,40})|([+-]?[0-9]{1,40})(?:\\.0+)?");
    private static final Set<String> ON = Set.of("true", "yes", "on", "1");
    private static final Set<String> OFF =
            Set.of("false", "no", "off", "none", "never", "disabled");

    private Values() {}

    /** Shows what was typed in a message: on one line, and not too long. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints()
                .limit(MAX_QUOTED_LENGTH)
                .forEach(
                        c ->
                                quoted.append(
                                        isInvisible(c)
                                                ? "\\u%04x".formatted(c)
                                                : Character.toString(c)));
        return quoted.append(
                        text.codePointCount(0, text.length()) > MAX_QUOTED_LENGTH ? "...'" : "'")
                .toString();
    }

    /** Whether a terminal would act on it, or show it as nothing or as a blank. */
    public static boolean isInvisible(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    true;
            case Character.SPACE_SEPARATOR -> codePoint != ' ';
            default -> false;
        };
    }

    /** Decimal, or hexadecimal after 0x. */
    public static int integer(String text, int min, int max) {
        return number(text)
                .filter(value -> isWithin(value, min, max))
                .orElseThrow(
                        () ->
                                new InvalidValueException(
                                        text,
                                        "is not allowed; use a whole number from %d to %d"
                                                .formatted(min, max)))
                .intValueExact();
    }

    private static Optional<BigInteger> number(String text) {
        if (isFormattedCna(text)) {
            return Optional.of(BigInteger.valueOf(HexFormat.fromHexDigits(text, 2, text.length())));
        }
        Matcher match = INTEGER.matcher(text.strip().replace("_", ""));
        if (!match.matches()) {
            return Optional.empty();
        }
        String hex = match.group(1);
        return Optional.of(hex != null ? new BigInteger(hex, 16) : new BigInteger(match.group(2)));
    }

    /** A large table has millions of these, which so need no pattern. */
    private static boolean isFormattedCna(String text) {
        boolean isFormatted = text.length() == "0x000000".length() && text.startsWith("0x");
        for (int at = 2; isFormatted && at < text.length(); at++) {
            isFormatted = HexFormat.isHexDigit(text.charAt(at));
        }
        return isFormatted;
    }

    private static boolean isWithin(BigInteger value, int min, int max) {
        return value.bitLength() < Integer.SIZE
                && value.intValue() >= min
                && value.intValue() <= max;
    }

    static boolean isNumber(String text) {
        return number(text).isPresent();
    }

    public static int cna(String text) {
        if (text.length() > 1
                && text.charAt(0) == '0'
                && text.chars().allMatch(Character::isDigit)) {
            throw new InvalidValueException(
                    text,
                    "could be hexadecimal or decimal; put 0x before it, or leave out the leading"
                            + " zeros");
        }
        return number(text)
                .filter(value -> isWithin(value, 0, MAX_CNA))
                .orElseThrow(
                        () ->
                                new InvalidValueException(
                                        text,
                                        "is not a CNA; use a number of 24 bits, at most 0xffffff"))
                .intValueExact();
    }

    public static String formatCna(int cna) {
        return "0x" + HexFormat.of().toHexDigits(cna, 6);
    }

    public static boolean isOff(String text) {
        return OFF.contains(text.toLowerCase(Locale.ROOT));
    }

    public static boolean flag(String text) {
        boolean on = ON.contains(text.toLowerCase(Locale.ROOT));
        if (!on && !isOff(text) && !text.equals("0")) {
            throw new InvalidValueException(text, "is not allowed; use true or false");
        }
        return on;
    }

    /** One of the given words, in any letter case. */
    public static String choice(String text, String... words) {
        for (String word : words) {
            if (word.equalsIgnoreCase(text)) {
                return word;
            }
        }
        String allButLast = String.join(", ", List.of(words).subList(0, words.length - 1));
        throw new InvalidValueException(
                text, "is not allowed; use " + allButLast + " or " + words[words.length - 1]);
    }

    public static int lane(String text) {
        return integer(text, 0, LinkConfig.MAX_LANES - 1);
    }

    static <T> Function<String, Optional<T>> unlessOff(Function<String, T> parser) {
        return text -> isOff(text) ? Optional.empty() : Optional.of(parser.apply(text));
    }

    /** At most an hour. */
    public static Duration duration(String text, Duration min) {
        return Duration.ofNanos(
                Quantity.DURATION.parse(text, min.toNanos(), Duration.ofHours(1).toNanos()));
    }

    static Optional<Duration> durationOrOff(String text, Duration min) {
        try {
            return isOff(text) ? Optional.empty() : Optional.of(duration(text, min));
        } catch (InvalidValueException e) {
            throw new InvalidValueException(e.getMessage() + ", or off");
        }
    }

    public static String format(Duration duration) {
        return Quantity.DURATION.format(duration.toNanos());
    }

    static String formatOrOff(Optional<Duration> duration) {
        return duration.map(Values::format).orElse("off");
    }

    public static String name(String text) {
        if (text.isEmpty()
                || text.length() > MAX_NAME_LENGTH
                || text.contains(",")
                || text.codePoints().anyMatch(Values::isInvisible)) {
            throw new InvalidValueException(
                    text,
                    "is not a name; use 1 to "
                            + MAX_NAME_LENGTH
                            + " printable characters and no comma");
        }
        return text;
    }

    /** Checks that a port exists, and says which do if it does not. */
    public static String portName(String text, Set<String> portNames) {
        if (portNames.contains(text)) {
            return text;
        }
        String some = portNames.stream().limit(10).collect(Collectors.joining(", "));
        String listing =
                portNames.isEmpty()
                        ? "the switch has no ports, so add one first"
                        : "the ports are " + some + (portNames.size() > 10 ? ", ..." : "");
        String fix =
                Spelling.closest(text, portNames)
                        .map(name -> "did you mean '" + name + "'?")
                        .orElse(listing);
        throw new InvalidValueException(text, "is not a port; " + fix);
    }
}
