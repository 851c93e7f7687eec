package io.ubswitch.perf.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.lab.Lab;
import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.News;
import io.ubswitch.perf.soak.load.Violation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class VerdictTest {
    private final Tally tally = new Tally(1);

    @ParameterizedTest
    @CsvSource({
        "NONE, false, 1, true",
        "LOSS, false, 1, false",
        "LOSS, true, 9, true",
        "MANGLING, true, 9, true",
        "OUTAGE, true, 3, true",
        "OUTAGE, true, 5, false",
        "RESTART, true, 1, false"
    })
    void aFailureNeedsAFaultThatExplainsIt(
            Fault.Harm harm, boolean isRtp, int seconds, boolean isViolation) {
        tally.add(
                "h0",
                new News.Done(
                        Map.of(),
                        0,
                        List.of(new News.Failure(isRtp, "LINK_DOWN", 3, "write")),
                        new Histogram(2)));

        tally.judgeFailures(
                failure ->
                        harm.explains(
                                failure, TimeUnit.SECONDS.toNanos(seconds), Duration.ofSeconds(8)));

        assertThat(violations())
                .isEqualTo(
                        isViolation
                                ? List.of(
                                        new Violation(
                                                Check.FAILURES, "h0: write failed with LINK_DOWN"))
                                : List.of());
    }

    @ParameterizedTest
    @EnumSource
    void noFaultExplainsAWrongResponseOverRtp(Fault.Harm harm) {
        var failure = new News.Failure(true, "RESPONSE_LENGTH_MISMATCH", 1, "read");

        assertThat(harm.explains(failure, Long.MAX_VALUE, Duration.ofSeconds(8))).isFalse();
    }

    @Test
    void whatTheLastAttemptStillFindsIsAViolation() throws Exception {
        var vigil = new Vigil(List.of(), tally, Duration.ofMinutes(1), () -> false);
        Vigil.Attempt succeedsAtThree =
                number -> number == 3 ? List.of() : List.of(Check.PROGRESS.violated("h0 fails"));

        vigil.retry(3, succeedsAtThree);
        assertThat(violations()).isEmpty();

        assertThatThrownBy(() -> vigil.retry(2, succeedsAtThree)).isInstanceOf(Vigil.Ended.class);
        assertThat(violations())
                .containsExactly(new Violation(Check.PROGRESS, "h0 fails, after 2 attempts"));
    }

    @Test
    void whatNeverComesRightIsAHang() {
        var vigil = new Vigil(List.of(), tally, Duration.ofMillis(20), () -> false);

        assertThatThrownBy(() -> vigil.await(() -> List.of(Check.PROGRESS.violated("h0 waits"))))
                .isInstanceOf(Vigil.Ended.class);
        assertThat(violations())
                .containsExactly(new Violation(Check.PROGRESS, "h0 waits, after 0 s"));
    }

    @Test
    void aProcessThatEndsByItselfIsAViolation() throws IOException {
        try (Lab lab = Lab.open()) {
            var member = new Member(lab, "s0", "ubperf", List.of("no.Such"), tally);
            member.start(List.of(), List.of());
            var vigil = new Vigil(List.of(member), tally, Duration.ofMinutes(2), () -> false);

            assertThatThrownBy(() -> vigil.await(() -> List.of(Check.PROGRESS.violated("silent"))))
                    .isInstanceOf(Vigil.Ended.class);
            assertThat(violations())
                    .singleElement()
                    .asString()
                    .contains("PROCESSES", "s0 ended with status 1", "no.Such");
        }
    }

    @Test
    void aViolationFailsTheRunAndStaysTextInBothReports() throws IOException {
        tally.add(Check.DATA.violated("<script>\"x\""));
        var outcome =
                new Outcome(
                        new Settings(1, 7, false, false, List.of()),
                        tally,
                        new Vitals(),
                        1,
                        false,
                        Map.of());

        assertThat(outcome.hasPassed()).isFalse();
        assertThat(outcome.json())
                .contains("\"status\":\"failed\"", "\"detail\":\"<script>\\\"x\\\"\"");
        assertThat(Page.of(outcome)).contains("&lt;script&gt;").doesNotContain("<script");
    }

    private List<Violation> violations() {
        return tally.findings().stream().map(Tally.Finding::violation).toList();
    }
}
