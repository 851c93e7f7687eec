package io.ubswitch.lab.inprocess;

import static io.ubswitch.lab.inprocess.Labs.bytesSent;
import static io.ubswitch.lab.inprocess.Labs.run;
import static io.ubswitch.lab.inprocess.Labs.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Result.Outcome;
import io.ubswitch.lab.run.Result.TaskResult;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest {
    @Test
    void anUnreachableTaskFailsAndThoseAfterItAreSkipped() throws IOException {
        Result result =
                run(
                        """
                        hosts: [a, b, island]
                        links: [{between: [a, b]}]
                        tasks:
                          - {from: a, to: island, size: 1KiB, phase: one}
                          - {from: a, to: b, size: 1KiB, phase: two, after: one}
                          - {from: a, to: b, size: 1KiB, after: two}
                          - {from: b, to: a, size: 1KiB}
                        """);

        assertThat(result.tasks())
                .extracting(TaskResult::outcome, TaskResult::error)
                .containsExactly(
                        tuple(Outcome.FAILED, "no route leads from a to island"),
                        tuple(Outcome.SKIPPED, "it waits for task 0, which did not succeed"),
                        tuple(Outcome.SKIPPED, "it waits for task 1, which did not succeed"),
                        tuple(Outcome.OK, ""));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    {at: s0, to: h2, via: s1}, {at: s1, to: h2, via: s0}                            | the routes from h0 to h2 form a loop
                    {at: s0, to: h2, via: s1}, {at: s1, to: h2, via: s2}, {at: s2, to: h2, via: h2} | no route leads from h2 to h0
                    """)
    void givenRoutesThatDoNotArriveFailTheTask(String routes, String error) throws IOException {
        Result result =
                run(
                        "{topology: 'line:3', routes: [%s], tasks: [{from: h0, to: h2, size: 1}]}"
                                .formatted(routes));

        assertThat(result.tasks().getFirst().error()).isEqualTo(error);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    settings: {detours: true}          | the routes from h0 to h1 form a loop
                    events: [{at: 0, cut: [s0, s1]}]   | the routes from h0 to h1 form a loop
                    settings: {access-detours: true}   | ''
                    """)
    void aLoopBehindADetourFailsTheTasksThatMayTakeIt(String more, String error)
            throws IOException {
        Result result =
                run(
                        """
                        topology: ring:4
                        routes:
                          - {at: [s0], to: h1, via: s1}
                          - {at: [s0, s2], to: h1, via: s3, cost: 2}
                          - {at: s3, to: h1, via: s2}
                          - {at: s1, to: h1, via: h1}
                          - {at: s1, to: h0, via: s0}
                          - {at: s0, to: h0, via: h0}
                        tasks: [{from: h0, to: h1, size: 1}]
                        """
                                + more);

        assertThat(result.tasks().getFirst().error()).isEqualTo(error);
    }

    @ParameterizedTest
    @CsvSource({
        "write, s0, s1",
        "read, s0, s1",
        "store, s0, s1",
        "load, s0, s1",
        "write, h0, s0",
        "store, h0, s0",
        "read, s1, h1"
    })
    void aTaskWhoseOnlyPathIsCutEndsWithAnError(String op, String one, String other)
            throws IOException {
        Result result =
                run(
                        """
                        topology: line:2
                        tasks: [{from: h0, to: h1, size: 1MiB, op: %s}]
                        events: [{at: 5us, cut: [%s, %s]}]
                        """
                                .formatted(op, one, other));

        assertThat(result.deadlock()).isEmpty();
        assertThat(result.tasks().getFirst().outcome()).isEqualTo(Outcome.FAILED);
        assertThat(result.verifiedBytes()).isBetween(1L, 250_000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"credits", "shared", "none"})
    void trafficGoesRoundACutAndReturnsWhenItIsRestored(String flowControl) throws IOException {
        Result result =
                succeed(
                        """
                        topology: ring:4
                        settings: {flow-control: %s}
                        tasks:
                          - {from: h0, to: h1, size: 1MiB}
                          - {from: h1, to: h0, size: 1MiB, delay: 3ms}
                        events:
                          - {at: 5us, cut: [s0, s1]}
                          - {at: 2ms, restore: [s0, s1]}
                        """
                                .formatted(flowControl));

        assertThat(result.tasks().getFirst().finishNs()).isLessThan(2_000_000);
        assertThat(result.totals().retransmits()).isPositive();
        assertThat(bytesSent(result, "s3", "s2")).isGreaterThan(700_000);
        assertThat(bytesSent(result, "s1", "s0")).isGreaterThan(1 << 20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "go-back-n",
                "selective",
                "go-back-n, spray: true",
                "selective, channels: 3"
            })
    void lossIsRepaired(String retransmission) throws IOException {
        Result result =
                succeed(
                        """
                        topology: line:2
                        settings: {retransmission: %s}
                        tasks: [{from: h0, to: h1, size: 500000}, {from: h0, to: h1, size: 500000, op: read}]
                        faults: [{link: [s0, s1], loss: 3%%}]
                        """
                                .formatted(retransmission));

        assertThat(result.totals().drops().get("injected")).isPositive();
        assertThat(result.totals().retransmits()).isPositive();
    }

    @Test
    void withoutRetransmissionLossFailsTheTask() throws IOException {
        Result result =
                run(
                        """
                        topology: line:2
                        settings: {retransmission: off}
                        tasks: [{from: h0, to: h1, size: 500000}]
                        faults: [{task: 0, loss: 10%}]
                        """);

        assertThat(result.count(Outcome.FAILED)).isOne();
        assertThat(result.totals().retransmits()).isZero();
    }

    @Test
    void withoutFlowControlAFullQueueDrops() throws IOException {
        Result result =
                succeed(
                        """
                        topology: line:1,hosts=4
                        settings: {flow-control: none, buffer: 64KiB}
                        workload: {pattern: incast, size: 256KiB}
                        """);

        assertThat(result.totals().drops()).containsOnlyKeys("queue_full");
    }
}
