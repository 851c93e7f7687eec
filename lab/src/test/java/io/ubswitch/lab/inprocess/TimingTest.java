package io.ubswitch.lab.inprocess;

import static io.ubswitch.lab.inprocess.Labs.finishNs;
import static io.ubswitch.lab.inprocess.Labs.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Timeline;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimingTest {
    /** A frame's headers and ICRC, and the link's header. */
    private static final int OVERHEAD_BYTES = 4 + 10 + 16 + 8 + 16 + 4 + 4 + 24;

    /** The data is stored and forwarded at each hop, and then the response flies back. */
    @ParameterizedTest
    @CsvSource({
        "400, 20, 1, 409600, write",
        "400, 20, 3, 65536, write",
        "400, 20, 3, 4096, write",
        "400, 5000, 2, 4000000, write",
        "1200, 0, 2, 1000000, write",
        "10, 1000, 2, 1000000, read",
        "1, 100000, 1, 1000000, write",
        "100000, 10000000000, 1, 100000, write",
        "0.01, 1000, 1, 100000, write"
    })
    void aLoneTransferTakesWhatRateDelayAndHeadersPredict(
            double gbits, long delayNs, int switches, long bytes, String op) throws IOException {
        Result result =
                succeed(
                        """
                        topology: line:%d,hosts=2
                        rate: %sgbit
                        delay: %dns
                        tasks: [{from: h0, to: h%d, size: %d, op: %s}]
                        """
                                .formatted(switches, gbits, delayNs, 2 * switches - 1, bytes, op));

        int hops = switches + 1;
        double wireBytes =
                bytes
                        + (double) Math.ceilDiv(bytes, 4096) * OVERHEAD_BYTES
                        + (hops - 1) * (4096.0 + OVERHEAD_BYTES)
                        + hops * OVERHEAD_BYTES;
        assertThat((double) finishNs(result, 0))
                .isCloseTo(wireBytes * 8 / gbits + 2.0 * hops * delayNs, withinPercentage(2));
    }

    @Test
    void aSeedFixesEveryFigure() throws IOException {
        String lab =
                """
                topology: leaf-spine:2x2,hosts=2
                settings: {spray: true, congestion: caqm, seed: %d}
                workload: {pattern: all-to-all, size: 100KiB}
                faults: [{link: [leaf0, spine0], loss: 3%%}]
                """;
        Result first = succeed(lab.formatted(1));

        assertThat(figures(succeed(lab.formatted(1)))).isEqualTo(figures(first));
        assertThat(figures(succeed(lab.formatted(2)))).isNotEqualTo(figures(first));
    }

    @Test
    void aTaskStartsItsDelayAfterTheLastOfItsPhases() throws IOException {
        Result result =
                succeed(
                        """
                        topology: line:1,hosts=3
                        tasks:
                          - {from: h2, to: h0, size: 1, after: [short, long], delay: 3us}
                          - {from: h0, to: h1, size: 100KiB, phase: long, delay: 10ns}
                          - {from: h1, to: h2, size: 0, phase: short}
                        """);

        assertThat(result.tasks())
                .extracting(Result.TaskResult::startNs)
                .containsExactly(finishNs(result, 1) + 3000, 10L, 0L);
    }

    @Test
    void incastSharesTheLastLinkAndFillsItsQueue() throws IOException {
        Result result =
                succeed(
                        "{topology: 'line:1,hosts=5', rate: 100gbit, workload: {pattern: incast,"
                                + " size: 512KiB}}");

        double expectedNs = 4 * 128 * (4096.0 + OVERHEAD_BYTES) * 8 / 100;
        assertThat(result.tasks())
                .allSatisfy(
                        task ->
                                assertThat((double) task.finishNs())
                                        .isCloseTo(expectedNs, withinPercentage(3)));
        assertThat(result.load(result.links().getFirst().fromOther())).isGreaterThan(0.98);
        assertThat(result.timeline())
                .hasSizeBetween(100, Timeline.MAX_SAMPLES)
                .anyMatch(sample -> sample.deepestQueueBytes() > 400_000);
        assertThat(result.timeline().stream().mapToLong(Result.Sample::bytes).sum())
                .isBetween(2L << 20, 2_200_000L);
        assertThat(result.totals().retransmits()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"caqm", "ldcp", "dcqcn"})
    void congestionControlShortensTheQueueAt400Gbit(String control) throws IOException {
        String lab =
                "{topology: 'line:1,hosts=5', settings: {congestion: %s}, workload: {pattern:"
                        + " incast, size: 3MiB}}";
        Result result = succeed(lab.formatted(control));

        assertThat(result.totals().marks()).isPositive();
        assertThat(
                        result.timeline().stream()
                                .mapToLong(Result.Sample::deepestQueueBytes)
                                .average()
                                .orElseThrow())
                .isLessThan(200_000);
        assertThat(result.durationNs()).isBetween(255_000L, 320_000L);
    }

    @Test
    void theSchedulerSharesAPortByPriorityOrByWeight() throws IOException {
        String lab =
                """
                topology: line:1,hosts=3
                rate: 100gbit
                settings: {%s}
                tasks:
                  - {from: h1, to: h0, size: 1MiB, priority: 3}
                  - {from: h2, to: h0, size: 1MiB, priority: 4}
                """;
        double aloneNs = 256 * (4096.0 + OVERHEAD_BYTES) * 8 / 100;

        assertThat((double) finishNs(succeed(lab.formatted("")), 0))
                .isCloseTo(aloneNs, withinPercentage(3));
        assertThat(
                        (double)
                                finishNs(
                                        succeed(
                                                lab.formatted(
                                                        "scheduler: weighted, weights: {4: 3}")),
                                        1))
                .isCloseTo(aloneNs * 4 / 3, withinPercentage(3));
    }

    @Test
    void aLinkIsSlowedAndRestoredOnTime() throws IOException {
        Result result =
                succeed(
                        """
                        topology: line:2
                        rate: 100gbit
                        tasks: [{from: h0, to: h1, size: 1MiB}]
                        events:
                          - {at: 60us, restore: [s1, s0]}
                          - {at: 20us, slow: [s0, s1], rate: 25gbit}
                        """);

        assertThat((double) result.durationNs())
                .isCloseTo(256 * (4096.0 + OVERHEAD_BYTES) * 8 / 100 + 30_000, withinPercentage(3));
    }

    @Test
    @Tag("long")
    void gigabytesPassThroughAWindowOfMemory() throws IOException {
        String lab = "{topology: 'line:1,hosts=2', tasks: [{from: h0, to: h1, size: 5GiB}]}";

        assertThat(succeed(lab).verifiedBytes()).isEqualTo(5L << 30);
    }

    private static List<Object> figures(Result result) {
        return List.of(result.tasks(), result.links(), result.timeline(), result.totals());
    }
}
