package io.ubswitch.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void printsEachTaskAsJson() {
        assertThat(
                        run(
                                "line:1,hosts=3 --workload incast --size 10000 --rate 1gbit"
                                        + " --virtual --json"))
                .isZero();

        assertThat(out.toString())
                .startsWith("{\"version\":1,\"status\":\"ok\",")
                .containsPattern(
                        "\"id\":1,\"status\":\"ok\",\"bytes\":10000,\"start_ns\":0,\"finish_ns\":\\d{6},\"from\":\"h2\"")
                .doesNotContain("wall_ns");
    }

    @Test
    void aDeadlockIsNamedAndFailsTheCommand() {
        assertThat(
                        run(
                                "ring:8 --routing min-hop --workload all-to-all --set buffer=20KiB"
                                        + " --virtual --timing"))
                .isOne();

        assertThat(out.toString())
                .contains("failed: the fabric is deadlocked", "packet hops a second");
        assertThat(err.toString()).containsPattern("^ubswitch: deadlock: .* s\\d:\\d -> s\\d:\\d");
        assertThat(err.toString()).contains("syndrome LAB_DEADLOCKED");
    }

    @Test
    void aTaskThatFailsHasItsOwnSyndrome(@TempDir Path folder) throws IOException {
        Path lab = folder.resolve("lab.yaml");
        Files.writeString(lab, "{hosts: [a, b], tasks: [{from: a, to: b, size: 1}]}");

        assertThat(run(lab + " --virtual")).isOne();

        assertThat(err.toString())
                .contains("no route leads from a to b", "syndrome LAB_TASK_FAILED");
    }

    @Test
    void retransmissionIsNotAdvisedForAStore(@TempDir Path folder) throws IOException {
        Path lab = folder.resolve("lab.yaml");
        Files.writeString(
                lab,
                """
                topology: line:2
                tasks: [{from: h0, to: h1, size: 64, op: store}]
                faults: [{task: 0, loss: 100%}]
                """);

        assertThat(run(lab + " --virtual --set retransmission=off")).isOne();

        assertThat(err.toString()).contains("nothing repairs").doesNotContain("--set");
    }

    @Test
    void aWrongOptionIsBadUsage() {
        assertThat(run("ring:4 --virtual --set spray=perhaps")).isEqualTo(2);

        assertThat(err.toString())
                .startsWith("--set spray: 'perhaps' is not allowed; use true or false");
    }

    private int run(String arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(("lab run " + arguments).split(" "));
    }
}
