package io.ubswitch.daemon.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrialTest {
    @ParameterizedTest(name = "at {0} s, {1} s are left")
    @CsvSource({"-3600, 60", "0, 60", "45, 15", "60, 0", "3600, 0"})
    void aRestartNeverGivesMoreTimeThanWasAskedFor(long now, long left) {
        var trial = new Trial(1, Instant.ofEpochSecond(60), Duration.ofSeconds(60));

        assertThat(trial.remainingAt(Instant.ofEpochSecond(now))).hasSeconds(left);
    }
}
