package io.ubswitch.perf.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
    @Test
    void spreadIsTheMedianAndTheRange() {
        assertThat(Spread.of(DoubleStream.of(9, 1, 2))).contains(new Spread(2, 1, 9));
        assertThat(Spread.of(DoubleStream.of(9, 1, 2, 4))).contains(new Spread(3, 1, 9));
        assertThat(Spread.of(DoubleStream.empty())).isEmpty();
        assertThat(new Spread(1234.5, 0.012345, 20).format()).isEqualTo("1230 (0.0123 to 20)");
    }

    @Test
    void ratiosAreTakenWithinTheRoundsThatCount() {
        Round discarded = new Round(rate(1, 100).samples(), 0.4, false);
        RowResult result = Results.of("messages", rate(10, 1), rate(24, 2), rate(20, 4), discarded);

        Comparison comparison = result.comparisons().getFirst();
        assertThat(comparison.ratio()).contains(new Spread(10, 5, 12));
        assertThat(comparison.theirs()).contains(new Spread(2, 1, 4));
        assertThat(result.remarks()).containsExactly("1 of 4 rounds discarded for steal time");
    }

    @ParameterizedTest
    @CsvSource({
        "messages, RATE, 10, true",
        "messages, RATE, 9.99, false",
        "ipc-latency, MEDIAN, 3, true",
        "ipc-latency, MEDIAN, 3.01, false",
        "latency, MEDIAN, 0.99, true",
        "latency, MEDIAN, 1, false",
        "two-cores, MEDIAN, 49, true",
        "two-cores, MEDIAN, 50, false"
    })
    void targetsAreJudgedAtTheirEdges(String row, Metric metric, double ours, boolean isMet) {
        RowResult result = Results.of(row, Results.round(metric, ours, Entrant.UCX, 1));

        assertThat(result.comparisons().getFirst().isMet()).contains(isMet);
    }

    @Test
    void oneLostFrameMissesTheTargetEvenInADiscardedRound() {
        Round fast = Results.round(Metric.RATE, 9, Entrant.UDPRELAY, 1);
        Round lossy = new Round(Map.of(Entrant.UBSWITCH, Results.sample(Metric.LOST, 1)), 1, false);

        assertThat(Results.of("credits", fast).comparisons().getFirst().isMet()).contains(true);
        assertThat(Results.of("credits", fast, lossy).comparisons().getFirst().isMet())
                .contains(false);
    }

    @Test
    void udprelayIsTheJudgeAndTheOwnRelayIsShown() {
        assertThat(Results.besideBothRelays().comparisons())
                .map(comparison -> String.join("|", comparison.cells("x")))
                .containsExactly(
                        "x|2.7 M/s|udprelay|3 M/s|0.9 (0.9 to 0.9)|at least 0.85|yes|350 / 290",
                        "x|2.7 M/s|ubperf relay|3.6 M/s|0.75 (0.75 to 0.75)|-|-|350 / 270");
    }

    @Test
    void withoutUdprelayTheOwnRelayIsTheJudge() {
        RowResult result =
                Results.of(
                        "gso-1400",
                        Map.of(Entrant.UDPRELAY, "skipped: udprelay is not on PATH"),
                        Results.round(Metric.RATE, 3, Entrant.OWN_RELAY, 4));

        assertThat(result.comparisons()).map(Comparison::isMet).containsExactly(Optional.of(false));
        assertThat(result.remarks()).containsExactly("udprelay skipped: udprelay is not on PATH");
    }

    @Test
    void aMissingPeerIsNeitherMetNorMissed() {
        RowResult result = Results.of("latency", Results.round(Metric.MEDIAN, 3, Entrant.UCX, 4));

        assertThat(result.comparisons())
                .map(Comparison::isMet)
                .containsExactly(Optional.of(true), Optional.empty());
    }

    @ParameterizedTest
    @CsvSource({
        "single, 0.05, 0.05, yes,",
        "single, 0.049, 0.5, yes (generator-bound), ubswitch",
        "single, 0.5, 0, yes (generator-bound), udprelay",
        "single, 0, 0, yes (generator-bound), ubswitch and udprelay",
        "ping, 0, 0, yes,"
    })
    void aRateThatTheGeneratorLimitedIsMarked(
            String row, double ours, double theirs, String verdict, String named) {
        var samples = Map.of(Entrant.UBSWITCH, heldBack(ours), Entrant.UDPRELAY, heldBack(theirs));
        RowResult result = Results.of(row, new Round(samples, 0, true));

        assertThat(result.comparisons().getFirst().cells("x")).contains(verdict);
        assertThat(String.join("", result.remarks()))
                .isEqualTo(
                        named == null
                                ? ""
                                : "the generator was the limit for "
                                        + named
                                        + ", so the ratio says little; compare CPU time");
    }

    private static Sample heldBack(double share) {
        return new Sample(Map.of(Metric.RATE, 1.0, Metric.MEDIAN, 1.0, Metric.HELD_BACK, share));
    }

    private static Round rate(double ours, double theirs) {
        return Results.round(Metric.RATE, ours, Entrant.UCX, theirs);
    }
}
