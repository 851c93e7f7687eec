package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.config.PortType;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.TwoHosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class UbperfTest {
    private static final String SWITCH = "io.ubswitch.daemon.Main";
    private static final String UBPERF = "io.ubswitch.perf.Main";

    /** Prints a row every half second, for long enough to be interrupted. */
    private static final String LONG_RUN = " --json --warmup 0 -D 0.5 -s 64" + ",64".repeat(200);

    private record Fabric(TwoHosts hosts, LabSwitch daemon) {}

    @TempDir Path directory;

    @Test
    void localRunPrintsTheFixedFields() throws Exception {
        try (var run = ubperf("send_lat --local -s 8,64K -D 0.2 --warmup 0.2 --json")) {
            assertThat(run.finish()).as(run.err()).isZero();
            assertThat(run.rows()).map(row -> row.get("bytes").asInt()).containsExactly(8, 65_536);
            for (JsonNode row : run.rows()) {
                assertThat(row.get("errors").asInt()).isZero();
                assertThat(new String[] {"mib_per_s", "mpps", "p50_us", "p99_us", "p999_us"})
                        .allMatch(key -> row.get(key).isNumber() && row.get(key).asDouble() > 0);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"write_bw --local", "send_lat --local --direct"})
    @Tag("long")
    void aLocalRunOverAeronMapsSharedMemoryAndRemovesIt(String test) throws Exception {
        try (var run = ubperf(test + " --port-type aeron" + LONG_RUN)) {
            run.awaitOutput("}\n");
            assertThat(run.rows().getFirst().get("errors").asInt()).isZero();
            String maps = Files.readString(Path.of("/proc", "" + run.process().pid(), "maps"));
            Matcher lab = Pattern.compile("(/dev/shm/[^/]+)/aeron/.*logbuffer").matcher(maps);
            assertThat(lab.find()).as("a stream is mapped").isTrue();
            run.process().destroy();

            run.finish();
            assertThat(Path.of(lab.group(1))).doesNotExist();
        }
    }

    @Test
    @Tag("long")
    void aDeadSwitchEndsALocalRun() throws Exception {
        try (var run = ubperf("write_bw --local" + LONG_RUN)) {
            run.awaitOutput("}");
            assertThat(run.children(UBPERF)).hasSize(1);
            run.children(SWITCH).getFirst().destroyForcibly();

            assertThat(run.finish()).isOne();
            assertThat(run.err())
                    .contains("the test failed", "switch ubperf ended with status 137");
        }
    }

    @Test
    void aDirectRunHasNoSwitchAndLeavesNothingWhenKilled() throws Exception {
        try (var run = ubperf("read_bw --local --direct" + LONG_RUN)) {
            run.awaitOutput("}");
            assertThat(run.children(UBPERF)).hasSize(1);
            assertThat(run.children(SWITCH)).isEmpty();
            run.process().destroyForcibly();

            assertThat(run.finish()).isEqualTo(137);
        }
    }

    @Test
    void twoHostsMeetThroughASwitchAndADeadClientEndsTheServer() throws Exception {
        try (var lab = Lab.open()) {
            Fabric fabric = startSwitch(lab);
            try (var client = ubperf("write_bw 0x202" + at(fabric.hosts().a()) + LONG_RUN);
                    var server = ubperf("write_bw" + at(fabric.hosts().b()))) {
                client.awaitOutput("}\n");
                client.process().destroyForcibly();

                assertThat(server.finish()).isOne();
                assertThat(server.err()).contains("the test failed", "0x000101");
                assertThat(fabric.daemon().ports().getLast().txBytes())
                        .isGreaterThan(64 * client.rows().getFirst().get("iterations").asLong());
            }
        }
    }

    @Test
    void forwardAgreesWithARunningSwitchsCounters() throws Exception {
        try (var lab = Lab.open()) {
            Fabric fabric = startSwitch(lab);
            Host a = fabric.hosts().a();
            Host b = fabric.hosts().b();
            String ports =
                    " --source %s --ingress %s --egress %s --sink %s --dcna 0x202"
                            .formatted(a.listen(), a.peer(), b.peer(), b.listen());
            try (var run = ubperf("forward -s 1400 -D 0.3 --warmup 0 --json" + ports)) {
                assertThat(run.finish()).as(run.err()).isZero();
                JsonNode row = run.rows().getFirst();
                assertThat(row.get("lost").asLong()).isZero();
                assertThat(fabric.daemon().ports().getLast().txFrames())
                        .isPositive()
                        .isEqualTo(row.get("sent").asLong());
            }
        }
    }

    @Test
    void forwardStartsASwitchOfItsOwn() throws Exception {
        try (var run = ubperf("forward --local --port-type raw --window 16 -D 0.2 --warmup 0.2")) {
            assertThat(run.finish()).as(run.err()).isZero();
            assertThat(run.out())
                    .contains("raw ports", "frames_per_s", "p999_us")
                    .containsPattern("\n +64 +[1-9][0-9]* +0 +0 +[1-9]");
        }
    }

    private LabCommand ubperf(String arguments) throws IOException {
        return new LabCommand(directory, "ubperf " + arguments);
    }

    private static Fabric startSwitch(Lab lab) throws IOException {
        return lab.onFreePorts(
                ports -> {
                    TwoHosts hosts = TwoHosts.switched(ports);
                    return new Fabric(
                            hosts, lab.startSwitch("sw", hosts.switchSettings(PortType.UDP)));
                });
    }

    private static String at(Host host) {
        return " --cna %d --listen %s --via %s".formatted(host.cna(), host.listen(), host.peer());
    }
}
