package io.ubswitch.cli.inspect;

import static io.ubswitch.deploy.fuzz.Inputs.texts;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import picocli.CommandLine.TypeConversionException;

/** The value of {@code --since}. It may only be refused as a bad option. */
public final class SinceFuzz implements FuzzTarget {
    private static final Clock CLOCK =
            Clock.fixed(Instant.parse("2026-03-01T12:00:00Z"), ZoneId.of("Europe/Berlin"));

    @Override
    public List<byte[]> seeds() {
        return texts(
                "1.5h ago",
                "14:30",
                "2026-03-01",
                "2026-03-01 14:30:05",
                "+12026-03-01T14:30+01:00");
    }

    @Override
    public boolean accepts(byte[] input) {
        try {
            Since.parse(new String(input, UTF_8), CLOCK);
            return true;
        } catch (TypeConversionException _) {
            return false;
        }
    }
}
