package io.ubswitch.perf.forward;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.perf.forward.RateSearch.Finding;
import io.ubswitch.perf.forward.RateSearch.Limit;
import java.io.IOException;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateSearchTest {
    private static final long SECOND_NS = 1_000_000_000;

    @ParameterizedTest
    @CsvSource({
        "1234567, 1000, 0.01",
        "1234567, 90000000, 0.001",
        "101, 5000, 0.0001",
        "5000, 5000, 0.5"
    })
    void endsWithinTheResolutionBelowTheCapacity(long capacity, long guess, double resolution)
            throws IOException {
        Finding finding =
                new RateSearch(resolution, SECOND_NS).run(guess, rate -> carrying(capacity, rate));
        assertThat(finding.framesPerSecond())
                .isBetween((long) (capacity * (1 - resolution)), capacity);
        assertThat(finding.result().sent()).isEqualTo(finding.framesPerSecond());
        assertThat(finding.limit()).isEqualTo(Limit.SWITCH);
        assertThat(finding.trials()).isLessThan(25);
    }

    @Test
    void stopsAtTheCeiling() throws IOException {
        Finding finding = new RateSearch(0.01, 3000).run(1000, rate -> carrying(9000, rate));
        assertThat(finding.framesPerSecond()).isEqualTo(3000);
        assertThat(finding.limit()).isEqualTo(Limit.RATE);
    }

    @Test
    void whatAlwaysLosesHasNoRate() throws IOException {
        Finding finding =
                new RateSearch(0.01, SECOND_NS).run(1000, rate -> carrying(rate - 1, rate));
        assertThat(finding.framesPerSecond()).isZero();
        assertThat(finding.trials()).isEqualTo(5);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        // At 1,000,000 frames/s: lost, unsent, source drops, sink drops, held back and lag in ms.
        "a pause that loses nothing, 0, 0, 0, 0, 0, 9, ",
        "drops that a link repaired, 0, 0, 3, 3, 0, 0, ",
        "one frame lost, 1, 0, 0, 0, 0, 1, SWITCH",
        "no credit, 0, 500, 0, 0, 300, 20, SWITCH",
        "too slow to send, 0, 500, 0, 0, 0, 20, GENERATOR",
        "lost in catching up, 8000, 0, 0, 0, 0, 9, GENERATOR",
        "more lost than a pause explains, 9001, 0, 0, 0, 0, 9, SWITCH",
        "refused at the source, 7, 0, 7, 0, 0, 0, GENERATOR",
        "no room at the sink, 64, 0, 0, 1, 0, 0, SINK"
    })
    void namesTheCauseOfAFailure(
            String name,
            long lost,
            long unsent,
            long sourceDrops,
            long sinkDrops,
            long heldBackMs,
            long lagMs,
            Limit cause) {
        long sent = 1_000_000 - unsent;
        var result =
                new Result(
                        sent,
                        unsent,
                        sent - lost,
                        0,
                        sourceDrops,
                        sinkDrops,
                        SECOND_NS,
                        heldBackMs * 1_000_000,
                        lagMs * 1_000_000,
                        new Histogram(1));
        assertThat(RateSearch.causeOfFailure(result, 1_000_000)).isEqualTo(cause);
    }

    private static Result carrying(long capacity, long rate) {
        return new Result(
                rate, 0, Math.min(rate, capacity), 0, 0, 0, SECOND_NS, 0, 0, new Histogram(1));
    }
}
