package io.ubswitch.deploy;

import static io.ubswitch.deploy.Namespace.status;
import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** Ordinary programs in network namespaces, with two real switches between them. */
class IpTrafficTest {
    @BeforeAll
    static void needsRoot() throws Exception {
        Namespace.assumeAvailable("ping", "iperf3");
    }

    @Test
    void pingAndIperf3CrossTwoSwitchesWithinTheirPartition() throws IOException {
        try (var lab = Lab.open()) {
            var fabric = new Namespace(lab);
            LabSwitch left =
                    fabric.startSwitch(
                            "left",
                            """
                            ports:
                              - {name: a, type: tun, device: ub1, npi: [7]}
                              - {name: c, type: tun, device: ub3}
                              - {name: trunk, listen: 9001, peer: 9002}
                            routes:
                              - {to: 10.1.0.1, via: a}
                              - {to: "fd00::1", via: a}
                              - {to: 10.1.0.2, via: trunk}
                              - {to: "fd00::2", via: trunk}
                              - {to: 10.1.0.3, via: c}
                              - {to: "fd00::3", via: c}
                            """);
            LabSwitch right =
                    fabric.startSwitch(
                            "right",
                            """
                            ports:
                              - {name: b, type: tun, device: ub2, npi: [7/low]}
                              - {name: trunk, listen: 9002, peer: 9001}
                            routes:
                              - {to: 10.1.0.2, via: b}
                              - {to: "fd00::2", via: b}
                              - {to: 10.1.0.0/24, via: trunk}
                              - {to: "fd00::/64", via: trunk}
                            """);
            Namespace a = host(lab, fabric, 1);
            Namespace b = host(lab, fabric, 2);
            Namespace c = host(lab, fabric, 3);
            Namespace.awaitAllUp(left, right);

            for (String address : List.of("10.1.0.2", "fd00::2")) {
                assertThat(a.run("ping -c 1 -w 30 " + address)).contains("ttl=62");
                assertThat(bytesByIperf3(a, b, address)).isGreaterThan(1 << 20);
            }
            a.run("ping -c 1 -w 30 -M do -s 10108 10.1.0.2");
            a.run("ping -c 1 -w 30 -M do -s 10088 fd00::2");

            for (String address : List.of("10.1.0.1", "fd00::1", "10.1.0.2", "fd00::2")) {
                assertThat(c.run("! ping -c 1 -W 0.1 " + address)).contains(" 0 received");
            }
            assertThat(a.run("! ping -c 1 -W 0.1 10.1.0.3")).contains(" 0 received");
            awaitDenied(left, "a", 2);
            awaitDenied(right, "b", 2);
            awaitDenied(left, "c", 1);
            assertThat(status(left, "c").txFrames()).isZero();
            assertThat(traceroute(fabric, left, "10.1.0.2 --from 10.1.0.1"))
                    .containsPattern("left +- +a +trunk ")
                    .contains("left_fabric");
            Namespace.awaitBalance(left);
            Namespace.awaitBalance(right);
        }
    }

    @Test
    void largeFramesCrossANarrowLinkWithNoFragments() throws IOException {
        try (var lab = Lab.open()) {
            var left = new Namespace(lab);
            var right = new Namespace(lab);
            left.wireTo(right, 1, 1500);

            assertLargeFramesCross(left, "10.0.1.1", right, "10.0.1.2");
            assertNoFragments(left, right);
        }
    }

    @Test
    @Tag("long")
    void largeFramesCrossANarrowHopThatSendsNoIcmp() throws IOException {
        try (var lab = Lab.open()) {
            var left = new Namespace(lab);
            var near = new Namespace(lab);
            var far = new Namespace(lab);
            var right = new Namespace(lab);
            left.wireTo(near, 1, 9000);
            near.wireTo(far, 2, 1500);
            far.wireTo(right, 3, 9000);
            String muteRouter =
                    """
                    cd /proc/sys/net/ipv4
                    for filter in conf/*/rp_filter; do echo 0 > $filter; done
                    echo 1 > ip_forward
                    ip route add default via %s
                    ip rule add iif lo blackhole
                    """;
            left.run("ip route add default via 10.0.1.2");
            near.run(muteRouter.formatted("10.0.2.2"));
            far.run(muteRouter.formatted("10.0.2.1"));
            right.run("ip route add default via 10.0.3.1");

            assertLargeFramesCross(left, "10.0.1.1", right, "10.0.3.2");
            assertNoFragments(left, near, far, right);
            for (Namespace router : List.of(near, far)) {
                assertThat(router.snmp().get("Ip:FragFails")).as("probes refused").isPositive();
                assertThat(router.snmp()).containsEntry("Icmp:OutMsgs", 0L);
            }
        }
    }

    /** Moves a running switch's device into a new namespace. */
    private static Namespace host(Lab lab, Namespace fabric, int number) throws IOException {
        var host = new Namespace(lab);
        fabric.run("ip link set ub%d netns %d".formatted(number, host.pid()));
        host.run(
                """
                ip address add 10.1.0.%1$d/24 dev ub%1$d
                ip address add fd00::%1$d/64 dev ub%1$d nodad
                ip link set ub%1$d up
                """
                        .formatted(number));
        return host;
    }

    private static String traceroute(Namespace place, LabSwitch daemon, String flow)
            throws IOException {
        String home = System.getProperty("ubswitch.home");
        return place.run(
                "'%s/bin/ubswitch' --run-dir '%s' traceroute -W 30 %s"
                        .formatted(home, daemon.runDir(), flow));
    }

    private static long bytesByIperf3(Namespace from, Namespace to, String address)
            throws IOException {
        Child server = to.start("iperf3", "--server", "--one-off", "--forceflush");
        server.awaitText("listening");
        String report = from.run("iperf3 --json --bytes 32M --client " + address);
        assertThat(server.awaitExit(PATIENCE)).isZero();
        return JsonMapper.shared().readTree(report).at("/end/sum_received/bytes").asLong();
    }

    private static void awaitDenied(LabSwitch daemon, String port, long count) {
        await().atMost(PATIENCE)
                .untilAsserted(
                        () ->
                                assertThat(status(daemon, port).drops())
                                        .containsEntry("npi_denied", count));
    }

    private static void assertLargeFramesCross(
            Namespace left, String leftAddress, Namespace right, String rightAddress)
            throws IOException {
        String settings =
                """
                ports:
                  - {name: host, type: tun, device: ub0, addresses: [10.1.0.%1$d/24, "fd00::%1$d/64"]}
                  - {name: trunk, listen: "%2$s:9000", peer: "%3$s:9000"}
                routes:
                  - {to: 10.1.0.%1$d, via: host}
                  - {to: "fd00::%1$d", via: host}
                  - {to: default, via: trunk}
                """;
        Namespace.awaitAllUp(
                left.startSwitch("left", settings.formatted(1, leftAddress, rightAddress)),
                right.startSwitch("right", settings.formatted(2, rightAddress, leftAddress)));
        for (String address : List.of("10.1.0.2", "fd00::2")) {
            assertThat(left.run("ping -c 20 -i 0.01 -w 30 -M do -s 8192 " + address))
                    .contains("8200 bytes from")
                    .doesNotContain("wrong data");
        }
    }

    private static void assertNoFragments(Namespace... namespaces) throws IOException {
        for (Namespace namespace : namespaces) {
            assertThat(namespace.snmp())
                    .containsEntry("Ip:FragCreates", 0L)
                    .containsEntry("Ip:ReasmReqds", 0L);
        }
    }
}
