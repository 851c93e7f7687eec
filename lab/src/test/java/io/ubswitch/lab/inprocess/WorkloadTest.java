package io.ubswitch.lab.inprocess;

import static io.ubswitch.lab.inprocess.Labs.bytesSent;
import static io.ubswitch.lab.inprocess.Labs.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.Plans;
import io.ubswitch.lab.run.Result;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadTest {
    @ParameterizedTest
    @ValueSource(strings = {"write", "write-notify", "read", "store", "load"})
    void everyOperationMovesAwkwardSizesInItsDirection(String op) throws IOException {
        Result result =
                succeed(
                        """
                        topology: line:2
                        tasks:
                          - {from: h0, to: h1, size: 200001, op: OP}
                          - {from: h0, to: h1, size: 1, op: OP}
                          - {from: h0, to: h1, size: 0, op: OP}
                        """
                                .replace("OP", op));

        boolean fetches = op.equals("read") || op.equals("load");
        assertThat(bytesSent(result, fetches ? "s1" : "s0", fetches ? "s0" : "s1"))
                .isGreaterThan(200_002);
        assertThat(bytesSent(result, fetches ? "s0" : "s1", fetches ? "s1" : "s0"))
                .isLessThan(20_000);
    }

    @Test
    void anAllReduceGoesRoundTheRingTwice() throws IOException {
        Result result =
                succeed(
                        "{topology: 'line:1,hosts=4', workload: {pattern: all-reduce, size:"
                                + " 40001}}");

        assertThat(result.tasks()).hasSize(24);
        assertThat(result.verifiedBytes()).isEqualTo(6 * 40_001);
        for (int task = 4; task < 24; task++) {
            Result.TaskResult before = result.tasks().get(task % 4 == 0 ? task - 1 : task - 5);
            assertThat(before.task().destination())
                    .isEqualTo(result.tasks().get(task).task().source());
            assertThat(result.tasks().get(task).startNs()).isEqualTo(before.finishNs());
        }
    }

    @Test
    void aPermutationGivesEachHostOneOtherEachWay() throws IOException {
        List<Task> tasks = Plans.read("fat-tree:4", Overrides.NONE).tasks();

        assertThat(tasks).hasSize(16).noneMatch(task -> task.source() == task.destination());
        assertThat(tasks).extracting(Task::source).doesNotHaveDuplicates();
        assertThat(tasks).extracting(Task::destination).doesNotHaveDuplicates();
    }

    @Test
    void hostsRelayWhereNoSwitchJoinsThem() throws IOException {
        Result result =
                succeed(
                        """
                        hosts: [a, b, c]
                        links: [{between: [a, b]}, {between: [b, c]}]
                        tasks: [{from: a, to: c, size: 100000}, {from: b, to: a, size: 100000, op: store}]
                        """);

        assertThat(bytesSent(result, "b", "c")).isBetween(100_000L, 103_000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"channels: 2", "spray: true"})
    void aHostOnTwoPlanesUsesBoth(String setting) throws IOException {
        Result result =
                succeed(
                        """
                        hosts: [a, b]
                        switches: [x, y]
                        links: [{between: [a, x]}, {between: [a, y]}, {between: [b, x]}, {between: [b, y]}]
                        settings: {%s}
                        tasks: [{from: a, to: b, size: 2MiB}]
                        """
                                .formatted(setting));

        assertThat(result.durationNs()).isBetween(21_000L, 23_000L);
    }
}
