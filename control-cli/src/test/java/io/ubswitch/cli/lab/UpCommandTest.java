package io.ubswitch.cli.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.lab.Program;
import io.ubswitch.lab.up.LabHome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpCommandTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir Path root;
    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endLabs() throws IOException {
        started.forEach(Process::destroyForcibly);
        var home = new LabHome(root);
        for (String name : home.names()) {
            home.down(name);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'leaf-spine:4x2,hosts=8', leaf-spine",
        "../labs/My trial.YAML, My-trial",
        "scenarios/clos_32/, clos_32",
        "., lab"
    })
    void aLabIsNamedAfterItsSource(String source, String name) {
        assertThat(UpCommand.nameAfter(source)).isEqualTo(name);
    }

    @Tag("long")
    @Test
    void twoLabsComeUpAndOneGoesDownWhileTheOthersSupervisorIsKilled() throws Exception {
        JsonObject first = json(run(0, "lab up line:2 --json"));
        JsonObject second = json(run(0, "lab up line:1 --name other --json"));
        List<ProcessHandle> ofFirst = processesOf(first.number("pid"));
        List<ProcessHandle> ofSecond = processesOf(second.number("pid"));

        assertThat(run(0, "--run-dir lab:line/s1 fabric show")).contains("Fabric manager: s0");
        assertThat(run(2, "lab down")).contains("name one of line, other");
        run(0, "lab down line");

        assertThat(ofFirst).hasSize(4).noneMatch(UpCommandTest::runs);
        assertThat(ofSecond).hasSize(3).allMatch(UpCommandTest::runs);
        assertThat(run(0, "port list")).contains("h0");

        ofSecond.getFirst().destroyForcibly();

        await().atMost(PATIENCE).until(() -> ofSecond.stream().noneMatch(UpCommandTest::runs));
        assertThat(run(0, "lab status --json")).isEqualTo("[]\n");
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"the starter, ''", "a daemon, switch s0 ended with status 137"})
    void aStartThatFailsLeavesNothing(String victim, String message) throws Exception {
        Process starter = start("lab up line:1");
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> daemonOf(starter).isPresent());
        List<ProcessHandle> all = processesOf(starter.pid());

        (message.isEmpty() ? starter.toHandle() : daemonOf(starter).orElseThrow())
                .destroyForcibly();

        await(victim).atMost(PATIENCE).until(() -> all.stream().noneMatch(UpCommandTest::runs));
        assertThat(starter.waitFor()).isNotZero();
        assertThat(new String(starter.getInputStream().readAllBytes(), UTF_8)).contains(message);
        assertThat(root.toFile().list()).containsExactly(".lock");
    }

    @Tag("long")
    @Test
    void aLabInTheForegroundEndsWellOnASignal() throws Exception {
        Process lab = start("lab up line:1 --foreground --json");
        assertThat(json(lab.inputReader().readLine()).number("pid")).isEqualTo(lab.pid());
        List<ProcessHandle> all = processesOf(lab.pid());

        lab.destroy();

        assertThat(lab.waitFor()).isZero();
        assertThat(all).hasSize(3).noneMatch(UpCommandTest::runs);
        assertThat(root.toFile().list()).containsExactly(".lock");
    }

    private static Optional<ProcessHandle> daemonOf(Process starter) {
        return starter.descendants()
                .filter(each -> each.info().commandLine().orElse("").contains("ubswitchd.args"))
                .findAny();
    }

    private static List<ProcessHandle> processesOf(long pid) {
        ProcessHandle parent = ProcessHandle.of(pid).orElseThrow();
        return Stream.concat(Stream.of(parent), parent.descendants()).toList();
    }

    /** One that has ended but was not collected has no command. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    private static JsonObject json(String text) {
        return Json.parse(text.getBytes(UTF_8));
    }

    private String run(int expectedStatus, String arguments) throws Exception {
        Process process = start(arguments);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(expectedStatus);
        return output;
    }

    private Process start(String arguments) throws IOException {
        var program = new Program("ubswitch", "io.ubswitch.cli.Main");
        var builder = new ProcessBuilder(program.command(List.of(arguments.split(" "))));
        builder.environment().put(LabHome.VARIABLE, root.toString());
        started.add(builder.redirectErrorStream(true).start());
        return started.getLast();
    }
}
