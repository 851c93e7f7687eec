package io.ubswitch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.endpoint.Context;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.Program;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Ping and traceroute through real daemons. Two untrusted links join near to bare, which has no
 * CNA; a raw one joins bare to far, which has endpoint 0x202 and a port to nothing.
 */
class PingCommandsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static Lab lab;
    private static LabSwitch near;
    private static LabSwitch bare;
    private static LabSwitch far;
    private static Context endpoint;

    @BeforeAll
    static void start() throws IOException {
        lab = Lab.open();
        endpoint = lab.onFreePorts(PingCommandsTest::startFabric);
        for (LabSwitch each : List.of(near, bare, far)) {
            await().atMost(PATIENCE)
                    .until(() -> each.ports().stream().allMatch(port -> port.state().equals("up")));
        }
    }

    private static Context startFabric(FreePorts free) throws IOException {
        String steady = "link-timeout: 60s, failover: off, trusted: false";
        near =
                lab.startSwitch(
                        "near",
                        """
                        cna: 0x100
                        ports: [%s, %s]
                        routes: [{to: 0x200/16, via: [a, b]}, {to: 10.0.0.0/8, via: a}]
                        """
                                .formatted(
                                        port(free, "a", "c", steady),
                                        port(free, "b", "d", steady)));
        bare =
                lab.startSwitch(
                        "bare",
                        """
                        ports: [%s, %s, %s]
                        routes: [{to: 0x100, via: c}, {to: default, via: e}]
                        """
                                .formatted(
                                        port(free, "c", "a", steady),
                                        port(free, "d", "b", steady),
                                        port(free, "e", "f", "type: raw, npi: [1]")));
        far =
                lab.startSwitch(
                        "far é",
                        """
                        cna: 0x200
                        ports: [%s, %s, %s]
                        routes: [{to: 0x100, via: f}, {to: 0x202/23, via: g}, {to: 0x204, via: h}, {to: 0x205, via: f}]
                        """
                                .formatted(
                                        port(free, "f", "e", "type: raw"),
                                        port(free, "g", "host", steady),
                                        port(free, "h", "nothing", "type: raw")));
        return new Host("host", 0x202, free.address("host"), free.address("g")).context().open();
    }

    private static String port(FreePorts free, String name, String peer, String more) {
        return "{name: %s, listen: '%s', peer: '%s', %s}"
                .formatted(name, free.address(name), free.address(peer), more);
    }

    @AfterAll
    static void stop() {
        try (Lab _ = lab) {
            endpoint.close();
        }
    }

    @AfterEach
    void theCountersBalance() {
        for (LabSwitch each : List.of(near, bare, far)) {
            await().atMost(PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .until(
                            () ->
                                    each.ports().stream().mapToLong(PingCommandsTest::surplus).sum()
                                            == 0);
        }
    }

    private static long surplus(PortStatus port) {
        return port.rxFrames()
                + port.originatedFrames()
                - port.txFrames()
                - port.droppedFrames()
                - port.localFrames();
    }

    @ParameterizedTest
    @CsvSource({"0x000100, 56, 0", "0x000200, 0, 5", "0x000202, 8192, 0", "0x000202, 1, 3"})
    void switchesAndEndpointsAnswer(String cna, int size, int vl) {
        Result result =
                run(near, "ping -c 2 -i 0.01 -W 60 -s %d --vl %d %s".formatted(size, vl, cna));

        assertThat(result.withoutTimes())
                .isEqualTo(
                        """
                        PING %1$s from 0x000100: %2$d data bytes
                        %2$d bytes from %1$s: seq=1 time=T ms
                        %2$d bytes from %1$s: seq=2 time=T ms

                        --- %1$s ping statistics ---
                        2 packets transmitted, 2 received, 0%% packet loss, time T
                        rtt min/avg/max/mdev = T/T/T/T ms
                        """
                                .formatted(cna, size));
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"-c 1 -W 3600", "-i 3600 -W 3600", "-i 3600 -W 0.01"})
    void aQuietPingEndsAtItsDeadlineWithOnlyItsSummary(String options) {
        Result result = run(near, "ping --json -q -w 0.05 %s 0x203".formatted(options));

        assertThat(result.out().lines())
                .containsExactly(
                        "{\"to\":\"0x000203\",\"from\":\"0x000100\",\"transmitted\":1,\"received\":0,\"loss_percent\":100.0}");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void silenceExitsWithOne() {
        Result result = run(near, "ping --json -c 2 -i 10ms -W .05 0x203");

        assertThat(result.out().lines())
                .containsExactly(
                        "{\"seq\":1,\"status\":\"timeout\"}",
                        "{\"seq\":2,\"status\":\"timeout\"}",
                        "{\"to\":\"0x000203\",\"from\":\"0x000100\",\"transmitted\":2,\"received\":0,\"loss_percent\":100.0}");
        assertThat(result.err()).contains("no reply from 0x000203", "a route back to 0x000100");
        assertThat(result.status()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "near, ping 7, 1, this switch has no route to 0x000007",
        "bare, ping 0x202, 1, this switch has no CNA",
        "bare, traceroute 0x202, 1, name one with --from",
        "near, ping -s 8193 0x202, 1, from 0 to 8192",
        "near, ping --vl 16 0x202, 1, vl: '16' is not allowed",
        "near, ping 0x1000000, 1, is not a CNA",
        "near, ping -c 0 0x202, 2, use 1 or more",
        "near, ping -i 0 0x202, 2, is out of range",
        "near, traceroute 0x200/16, 1, is not one address",
        "near, traceroute 0x202 --from ::1, 1, is not of the destination's kind",
        "near, traceroute 0x202 --npi 7, 1, only IP packets have",
        "near, traceroute 0x202 --in z, 1, 'z'",
        "near, traceroute -W 60 7, 1, switch near has no route to 0x000007",
        "near, traceroute -W 60 0x206, 1, switch far é has no route to 0x000206",
        "near, traceroute -W 60 0x203, 1, the flow reaches endpoint 0x000202",
        "near, traceroute -W 60 0x205, 1, leaves by port e of switch bare again",
        "near, traceroute -W 60 10.0.0.1 --npi 7/low, 1, switch bare drops the flow as npi_denied",
        "far, traceroute -W 0.05 0x204, 1, no answer from beyond port h of switch far é"
    })
    void whatIsWrongIsSaid(String where, String command, int status, String message) {
        Result result =
                run(where.equals("near") ? near : where.equals("bare") ? bare : far, command);

        assertThat(result.err()).contains(message);
        assertThat(result.status()).isEqualTo(status);
    }

    @Test
    void aTraceShowsEachHop() {
        Result result = run(far, "traceroute -W 60 --from 0x202 --sl 2 0x100");

        assertThat(result.withoutTimes())
                .isEqualTo(
                        """
                        traceroute to 0x000100 from 0x000202
                        HOP NAME CNA IN OUT VL TIME END
                         1 far é 0x000200 g f 2 T ms
                         2 bare - e c 2 T ms
                         3 near 0x000100 a - 2 T ms arrived
                        """);
        assertThat(result.status()).isZero();
    }

    @Test
    void thePrintedPathIsTheOneThatTheFlowsFramesTake() throws IOException {
        Set<String> ports = new HashSet<>();
        for (int lbf = 0; lbf < 8; lbf++) {
            JsonObject trace =
                    run(near, "traceroute --json -W 60 0x202 --lbf " + lbf).objects().getFirst();
            assertThat(trace.text("end")).isEqualTo("arrived");
            assertThat(trace.objects("hops").getLast().text("cna")).isEqualTo("0x000202");
            String in = trace.objects("hops").get(1).text("in");
            long before = received(bare, in);

            assertThat(run(near, "ping -c 3 -i 0.001 -W 60 0x202 --lbf " + lbf).status()).isZero();

            assertThat(received(bare, in)).isEqualTo(before + 3);
            ports.add(in);
        }
        assertThat(ports).containsExactlyInAnyOrder("c", "d");
    }

    @ParameterizedTest
    @CsvSource({"0x202, seq=1 time=, 0", "0x204, data bytes, 1"})
    void aWaitingPingHoldsUpNoCommitAndASignalEndsItWithTheSummary(
            String cna, String sign, int status) throws IOException {
        var arguments = List.of("--run-dir", near.runDir().toString(), "ping", "-W", "3600", cna);
        Child ping = lab.start("ping", new Program("ubswitch", Main.class.getName()), arguments);
        ping.awaitText(sign);

        assertThat(run(near, "route add 0x90%d --via a".formatted(status)).status()).isZero();

        assertThat(ping.stop()).isEqualTo(status);
        assertThat(ping.output())
                .containsOnlyOnce("ping statistics")
                .contains("packets transmitted");
    }

    private static long received(LabSwitch daemon, String port) throws IOException {
        return daemon.ports().stream()
                .filter(it -> it.name().equals(port))
                .mapToLong(PortStatus::rxFrames)
                .sum();
    }

    private static Result run(LabSwitch daemon, String words) {
        var args = new ArrayList<>(List.of("--run-dir", daemon.runDir().toString()));
        args.addAll(List.of(words.split(" ")));
        return Result.execute(args.toArray(String[]::new));
    }
}
