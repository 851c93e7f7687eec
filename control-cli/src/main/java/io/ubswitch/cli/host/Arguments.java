package io.ubswitch.cli.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags. */
final class Arguments {
    private static final Pattern TOKEN = Pattern.compile("0[xX]([0-9a-fA-F]{1,8})|([0-9]{1,10})");

    static final String TOKEN_FORM = "a number of 32 bits, in decimal or after 0x";

    private Arguments() {}

    /** An endpoint's address on the fabric. */
    static final class Cna implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            int cna;
            try {
                cna = Values.cna(text);
            } catch (InvalidValueException e) {
                throw new TypeConversionException(e.getMessage());
            }
            if (cna == 0) {
                throw wrong(text, "is no host's CNA; use 0x000001 to 0xffffff");
            }
            return cna;
        }
    }

    /** The name that a segment is published under. */
    static final class Name implements ITypeConverter<String> {
        private static final int MAX_BYTES = 255;

        @Override
        public String convert(String text) {
            if (text.isEmpty() || text.getBytes(UTF_8).length > MAX_BYTES) {
                throw wrong(text, "is not a name; use 1 to " + MAX_BYTES + " bytes");
            }
            return text;
        }
    }

    /** Bytes, in hex or with K, M, G or T for a power of 1024. */
    static final class Size implements ITypeConverter<Long> {
        private static final String PREFIXES = "kmgt";
        private static final Pattern FORM =
                Pattern.compile(
                        "0x([0-9a-f]{1,15})|([0-9]{1,19}(?:\\.[0-9]{1,19})?) *(?:([kmgt])i?)?b?");

        @Override
        public Long convert(String text) {
            Matcher match = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
            if (!match.matches()) {
                throw wrong(text, "is not a number of bytes, such as 4096, 0x1000 or 64M");
            } else if (match.group(1) != null) {
                return Long.parseLong(match.group(1), 16);
            }
            int power = match.group(3) == null ? 0 : PREFIXES.indexOf(match.group(3)) + 1;
            try {
                return new BigDecimal(match.group(2))
                        .multiply(BigDecimal.valueOf(1024).pow(power))
                        .longValueExact();
            } catch (ArithmeticException _) {
                throw wrong(text, "is too large, or not a whole number of bytes");
            }
        }
    }

    /** Empty if the text is not {@link #TOKEN_FORM}. */
    static OptionalInt token(String text) {
        Matcher match = TOKEN.matcher(text.replace("\uFEFF", "").strip());
        if (!match.matches()) {
            return OptionalInt.empty();
        }
        long value =
                match.group(1) != null
                        ? Long.parseLong(match.group(1), 16)
                        : Long.parseLong(match.group(2));
        return value >>> Integer.SIZE == 0 ? OptionalInt.of((int) value) : OptionalInt.empty();
    }

    private static TypeConversionException wrong(String text, String problem) {
        return new TypeConversionException(Values.quote(text) + " " + problem);
    }
}
