package io.ubswitch.perf.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.Program;
import io.ubswitch.perf.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SoakTest {
    @Test
    void tenSecondsPassAndLeaveNothingRunning(@TempDir Path directory) throws IOException {
        Path page = directory.resolve("soak.html");

        Invocation run = Invocation.of("soak -D 10 --seed 1 --json --report " + page);

        assertThat(run.status()).as(run.out() + run.err()).isZero();
        JsonNode result = run.rows().getFirst();
        assertThat(result.get("status").asString()).isEqualTo("passed");
        assertThat(result.get("failures")).isEmpty();
        assertThat(result.get("verified_bytes").asLong()).isPositive();
        boolean hasDevices = mayMakeDevices();
        assertThat(result.get("operations_by_kind")).hasSize(hasDevices ? 18 : 17);
        assertThat(result.get("port_types").valueStream().map(JsonNode::asString))
                .isEqualTo(
                        List.of("udp", "aeron", "raw", "tun", "uboe")
                                .subList(0, hasDevices ? 5 : 3));
        assertThat(run.err().contains("without tun and uboe")).isNotEqualTo(hasDevices);
        for (String kind :
                List.of(
                        "write",
                        "read",
                        "atomic",
                        "send",
                        "urpc",
                        "socket",
                        "load_store",
                        "memory_channel")) {
            assertThat(result.get("operations_by_kind").get(kind).asLong()).isPositive();
        }
        assertThat(result.get("gauges").findValuesAsString("process"))
                .contains("s0", "h2", "manager");
        assertThat(run.err()).contains("of 0:00:10  operations");
        assertThat(Files.readString(page))
                .contains("Live heap", "<svg")
                .doesNotContain("<script", "http");
        assertThat(soakProcesses(ProcessHandle.current())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -D 0                                      | more than 0
                    -D 721h                                   | the most is 720h
                    --host stream=1                           | 2 to 8 times, not 1
                    --host stream=1 --host stream=2 --host stream=3 --host stream=4 --host stream=5 --host stream=6 --host stream=7 --host stream=8 --host stream=9 | not 9
                    --host stream=1 --host stream=2 --chaos   | leave out --host
                    --host cna=1                              | needs listen and via
                    --host lisen=1                            | is not a key; use cna, name
                    --host 9000                               | KEY=VALUE
                    --host stream=1,cna=1 --host stream=2,cna=0x1 | the same cna
                    """)
    void refusesBadUsage(String flags, String message) {
        Invocation run = Invocation.of("soak " + flags);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    @Test
    @Tag("long")
    @Timeout(600)
    void aMinuteOfChaosPasses() {
        Invocation run = Invocation.of("soak -D 1min --chaos --seed 2 --json");

        assertThat(run.status()).as(run.out() + run.err()).isZero();
        assertThat(run.rows().getFirst().get("faults")).isNotEmpty();
        assertThat(soakProcesses(ProcessHandle.current())).isEmpty();
    }

    @Test
    @Tag("long")
    void aSignalEndsItWithAReportAndLeavesNothingRunning() throws IOException {
        try (Lab lab = Lab.open()) {
            Child soak =
                    lab.start(
                            "soak",
                            new Program("ubperf", "io.ubswitch.perf.Main"),
                            List.of("soak", "-D", "1h"));
            soak.awaitText("operations");
            List<ProcessHandle> started = soakProcesses(ProcessHandle.of(soak.pid()).orElseThrow());

            assertThat(soak.stop()).isEqualTo(143);
            assertThat(soak.output()).containsPattern("Result +interrupted");
            assertThat(started).hasSize(7).noneMatch(ProcessHandle::isAlive);
        }
    }

    private static boolean mayMakeDevices() throws IOException {
        String probe =
                "unshare --net nsenter --net=/proc/self/ns/net ip tuntap add dev probe mode tun";
        return new ProcessBuilder("sh", "-c", probe).start().onExit().join().exitValue() == 0;
    }

    private static List<ProcessHandle> soakProcesses(ProcessHandle parent) {
        return parent.children()
                .filter(child -> child.info().commandLine().orElse("").contains("AlwaysPreTouch"))
                .toList();
    }
}
