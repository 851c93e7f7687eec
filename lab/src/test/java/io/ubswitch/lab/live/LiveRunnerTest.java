package io.ubswitch.lab.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.Plans;
import io.ubswitch.lab.read.ScenarioFolder;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Result.Outcome;
import io.ubswitch.lab.run.Result.TaskResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiveRunnerTest {
    @Test
    void theSharedScenariosComplete() throws IOException {
        Path shared = Path.of(System.getProperty("ubswitch.shared", ""), "scenarios");
        assumeTrue(Files.isDirectory(shared), "ubswitch.shared names no folder with scenarios");
        try (Stream<Path> entries = Files.list(shared)) {
            List<Path> folders = entries.filter(Files::isDirectory).toList();
            assertThat(folders).isNotEmpty();
            for (Path each : folders) {
                succeed(Plans.read(each.toString(), Overrides.NONE));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"credits", "none"})
    void everyOperationCrossesAHostThatRelays(String flowControl) throws IOException {
        Result result =
                succeed(
                        """
                        hosts: [a, b, c]
                        links: [{between: [a, b]}, {between: [b, c]}]
                        settings: {flow-control: %s, retry-timeout: 20us}
                        tasks:
                          - {from: a, to: c, size: 200000, op: write}
                          - {from: a, to: c, size: 200000, op: read}
                          - {from: a, to: c, size: 20000, op: store}
                          - {from: a, to: c, size: 20000, op: load}
                        """
                                .formatted(flowControl));

        assertThat(result.isVirtual()).isFalse();
        assertThat(result.ignored())
                .containsExactly("link rate 400 Gb/s", "link delay 50 ns", "retry-timeout 20 µs");
        assertThat(result.links())
                .hasSize(2)
                .allSatisfy(
                        link -> {
                            assertThat(link.fromOne().bytes()).isGreaterThan(220_000);
                            assertThat(link.fromOther().bytes()).isGreaterThan(220_000);
                            assertThat(link.fromOne().busyNs()).isPositive();
                        });
        assertThat(result.timeline().stream().mapToLong(Result.Sample::bytes).sum())
                .isGreaterThan(440_000);
    }

    @Test
    void aModestRateAndALongDelayTakeRealTime() throws IOException {
        Result result =
                succeed(
                        """
                        hosts: [a, b]
                        links: [{between: [a, b], rate: 10mbit, delay: 10ms}]
                        tasks: [{from: a, to: b, size: 100000}]
                        """);

        assertThat(result.ignored()).isEmpty();
        assertThat(result.durationNs()).isGreaterThan(100_000_000);
        assertThat(result.effort().wallNs()).isGreaterThan(95_000_000);
    }

    @Test
    void trafficGoesRoundACut() throws IOException {
        Result result =
                succeed(
                        """
                        topology: ring:4
                        tasks: [{from: h0, to: h1, size: 1MiB}]
                        events: [{at: 0, slow: [s0, s1], rate: 1mbit}, {at: 20ms, cut: [s0, s1]}]
                        """);

        assertThat(result.links())
                .filteredOn(link -> link.fromOne().bytes() + link.fromOther().bytes() > 1_000_000)
                .hasSize(5);
    }

    @Test
    void aScenariosLossesAreRepaired(@TempDir Path folder) throws IOException {
        Result result =
                succeed(
                        new ScenarioFolder(folder)
                                .with("fault.csv", "heading\n5,3,0,0,0 0 0,4 6,0")
                                .withAttributes(
                                        "UB_FAULT_ENABLE true",
                                        "UbTransportChannel::RetransmissionMode SELECTIVE")
                                .read());

        assertThat(result.totals().drops()).containsEntry("injected", 3L);
        assertThat(result.totals().retransmits()).isGreaterThanOrEqualTo(3);
    }

    @Test
    void anUnreachableTaskFails() throws IOException {
        Result result =
                run(
                        parse(
                                """
                                hosts: [a, b, island]
                                links: [{between: [a, b]}]
                                tasks: [{from: a, to: island, size: 1}, {from: b, to: a, size: 1}]
                                """));

        assertThat(result.tasks())
                .extracting(TaskResult::outcome, TaskResult::error)
                .containsExactly(
                        tuple(Outcome.FAILED, "no route leads from a to island"),
                        tuple(Outcome.OK, ""));
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"write", "load"})
    void aTaskWhoseOnlyPathIsCutEndsWithAnError(String op) throws IOException {
        Result result =
                run(
                        parse(
                                """
                                topology: line:2
                                tasks: [{from: h0, to: h1, size: 100GiB, op: %s}]
                                events: [{at: 5ms, cut: [s0, s1]}]
                                """
                                        .formatted(op)));

        assertThat(result.deadlock()).isEmpty();
        assertThat(result.tasks().getFirst().outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void aDeadlockIsNamed() throws IOException {
        Result result =
                run(
                        parse(
                                """
                                topology: ring:8,hosts=2
                                settings: {routing: min-hop, buffer: 20KiB}
                                workload: {pattern: all-to-all}
                                """));

        assertThat(result.deadlock()).hasSize(8);
    }

    @Test
    void aLabWithTooManyLinksIsRefused() {
        assertThatThrownBy(() -> run(parse("topology: leaf-spine:64x64")))
                .hasMessageContaining("links, and a live lab may have 4096");
    }

    private static Plan parse(String yaml) throws IOException {
        return Plans.parse(yaml, "lab.yaml");
    }

    private static Result run(Plan plan) throws IOException {
        return new LiveRunner().run(plan, _ -> {});
    }

    private static Result succeed(String yaml) throws IOException {
        return succeed(parse(yaml));
    }

    private static Result succeed(Plan plan) throws IOException {
        Result result = run(plan);
        assertThat(result.tasks()).isNotEmpty().extracting(TaskResult::error).containsOnly("");
        assertThat(result.verifiedBytes())
                .isEqualTo(plan.tasks().stream().mapToLong(task -> task.bytes()).sum());
        return result;
    }
}
