package io.ubswitch.cli.inspect;

import io.ubswitch.config.Values;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A moment, as an age or as a date and time, which is local unless it has an offset. */
final class Since implements ITypeConverter<Instant> {
    private static final Pattern AGE =
            Pattern.compile("-?([0-9]{1,9}(?:\\.[0-9]+)?) ?(MS|S|M|MIN|H|D)(?: AGO)?");
    private static final Map<String, Integer> MS_PER_UNIT =
            Map.of("MS", 1, "S", 1000, "M", 60_000, "MIN", 60_000, "H", 3_600_000, "D", 86_400_000);

    @Override
    public Instant convert(String typed) {
        return parse(typed, Clock.system(ZoneId.systemDefault()));
    }

    static Instant parse(String typed, Clock clock) {
        String text = typed.strip().toUpperCase(Locale.ROOT);
        Matcher age = AGE.matcher(text);
        if (age.matches()) {
            double ms =
                    Double.parseDouble(age.group(1)) * MS_PER_UNIT.getOrDefault(age.group(2), 0);
            return clock.instant().minusMillis((long) ms);
        }
        try {
            return moment(text.replace(' ', 'T'), clock);
        } catch (DateTimeParseException _) {
            throw new TypeConversionException(
                    Values.quote(typed)
                            + " is not a time; write an age such as 90s, 10m, 2h or 3d, or"
                            + " 14:30, 2026-03-01, or '2026-03-01 14:30:05'");
        }
    }

    private static Instant moment(String text, Clock clock) {
        if (text.matches(".*T.*[-+Z].*")) {
            return OffsetDateTime.parse(text).toInstant();
        }
        LocalDateTime local;
        if (text.contains("T")) {
            local = LocalDateTime.parse(text);
        } else if (text.contains(":")) {
            local = LocalDate.now(clock).atTime(LocalTime.parse(text));
        } else {
            local = LocalDate.parse(text).atStartOfDay();
        }
        return local.atZone(clock.getZone()).toInstant();
    }
}
