package io.ubswitch.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinceTest {
    @ParameterizedTest
    @CsvSource({
        "90s, 2026-03-10T11:58:30Z",
        "10 min ago, 2026-03-10T11:50:00Z",
        "1.5H, 2026-03-10T10:30:00Z",
        "-3d, 2026-03-07T12:00:00Z",
        "13:30, 2026-03-10T11:30:00Z",
        "2026-03-01, 2026-02-28T22:00:00Z",
        "2026-03-01 14:30:05.250, 2026-03-01T12:30:05.250Z",
        "2026-03-01t14:30z, 2026-03-01T14:30:00Z",
        "2026-03-01T14:30:00-01:00, 2026-03-01T15:30:00Z"
    })
    void readsAgesAndLocalTimes(String typed, Instant meant) {
        var clock = Clock.fixed(Instant.parse("2026-03-10T12:00:00Z"), ZoneOffset.ofHours(2));

        assertThat(Since.parse(typed, clock)).isEqualTo(meant);
    }
}
