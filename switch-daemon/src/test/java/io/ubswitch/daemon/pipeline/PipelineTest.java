package io.ubswitch.daemon.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.forwarding.DrainState;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.openhft.affinity.Affinity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real sockets and threads, in this process. */
class PipelineTest {
    /** CFG 7 from 0x000101 to 0x000202. */
    private static final byte[] FRAME =
            HexFormat.of()
                    .parseHex(
                            "0067802D00010100020280025A3202000000010000020000000900000000"
                                    + "61C96B7B");

    private final List<AutoCloseable> opened = new ArrayList<>();
    private SwitchConfig config;

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "[::1]", "localhost"})
    void forwardsBetweenRawPorts(String host) throws Exception {
        var a = new Peer(host);
        var b = new Peer(host);
        Pipeline pipeline = start("", a.port("a"), b.port("b"));

        a.send(FRAME);

        assertThat(b.receive()).isEqualTo(FRAME);
        await().until(() -> pipeline.ports().get(1).txBytes() == FRAME.length);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shards", "stages"})
    void pinsAThreadToEachCpuAndKeepsOrderBetweenThem(String layout) throws Exception {
        List<Integer> cpus = Affinity.getAffinity().stream().limit(2).boxed().toList();
        assumeTrue(cpus.size() == 2 || layout.equals("shards"), "stages need two CPUs");
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        start("cpus: " + cpus + "\nlayout: " + layout, a.port("a"), b.port("b"));

        assertThat(forwardingThreadsCpus())
                .containsExactlyInAnyOrderElementsOf(cpus.stream().map(String::valueOf).toList());
        for (int burst = 0; burst < 20; burst++) {
            for (int serial = 0; serial < 100; serial++) {
                byte[] frame = FRAME.clone();
                frame[20] = (byte) serial;
                a.send(frame);
            }
            for (int serial = 0; serial < 100; serial++) {
                assertThat(b.receive()[20]).isEqualTo((byte) serial);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "layout: stages"})
    void aRouteChangeIsInForceOnReturn(String settings) throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        Pipeline pipeline = start(settings, a.port("a"), b.port("b"));
        Destination to = Destination.cna(0x000202);

        for (int round = 0; round < 200; round++) {
            boolean isBack = round % 2 == 0;
            route(pipeline, to, new Route(to, List.of(isBack ? "a" : "b"), 1));
            a.send(FRAME);
            assertThat((isBack ? a : b).receive()).isEqualTo(FRAME);
        }
        route(pipeline, to);
        a.send(FRAME);
        await().until(() -> pipeline.ports().getFirst().drops().get("no_route") == 1);
    }

    @Test
    void countsStrangersAndBadDatagramsAndGoesOn() throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        Pipeline pipeline = start("", a.port("a"), b.port("b"));

        b.socket.send(new DatagramPacket(FRAME, FRAME.length, a.switchAddress));
        for (int length : new int[] {0, 1, 33, 35, 65_507}) {
            a.send(Arrays.copyOf(FRAME, length));
        }
        a.send(FRAME);

        assertThat(b.receive()).isEqualTo(FRAME);
        await().until(() -> pipeline.ports().getFirst().refusedDatagrams().get("stranger") == 1);
        PortStatus port = pipeline.ports().getFirst();
        assertThat(port.rxFrames()).isEqualTo(6);
        assertThat(port.drops()).containsEntry("malformed", 5L);
    }

    @Test
    void twoSwitchesJoinByAUdpLinkAndRejoinAfterARestart() throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        int near = freeAddress("127.0.0.1").getPort();
        int far = freeAddress("127.0.0.1").getPort();
        String link = "{name: %s, listen: %d, peer: %d, mtu: 1500}";
        Pipeline first = start("", a.port("a"), link.formatted("b", near, far));

        for (int life = 1; life <= 2; life++) {
            Pipeline second = start("", link.formatted("a", far, near), b.port("b"));
            await().until(() -> first.ports().get(1).up() && second.ports().get(0).up());
            a.send(FRAME);
            assertThat(b.receive()).isEqualTo(FRAME);
            assertThat(first.ports().get(1).linkUps()).isEqualTo(life);

            second.close();
            await().until(() -> !first.ports().get(1).up());
        }
    }

    @Test
    void namesAPortWhoseAddressIsTakenAndReleasesTheOthers() throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        try (var _ = new DatagramSocket(b.switchAddress)) {
            assertThatThrownBy(() -> start("", a.port("a"), b.port("b")))
                    .isInstanceOf(IOException.class)
                    .hasMessageStartingWith(
                            "port b: cannot listen on 127.0.0.1:" + b.switchAddress.getPort());
        }
        assertThat(start("", a.port("a"), b.port("b")).isForwarding()).isTrue();
    }

    @Test
    void namesACpuThatIsMissingAndLeavesNoThread() throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        String cpus = "cpus: [%d, 1023]".formatted(Affinity.getAffinity().nextSetBit(0));

        assertThatThrownBy(() -> start(cpus, a.port("a"), b.port("b")))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("CPU 1023 is not available (this process runs on ");
        await().ignoreExceptions().until(() -> forwardingThreadsCpus().isEmpty());
    }

    @Test
    void portsComeAndGoWhileTheOthersKeepTheirNumbersAndCounts() throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        var c = new Peer("127.0.0.1");
        String cpus = "cpus: " + Affinity.getAffinity().stream().limit(2).boxed().toList();
        Pipeline pipeline = start(cpus, c.port("c"), a.port("a"), b.port("b"));

        for (int round = 0; round < 10; round++) {
            a.send(FRAME);
            change(pipeline, "", a.port("a"), b.port("b"));
            assertThat(pipeline.portNumber("c")).isEmpty();
            change(pipeline, "adaptive: true", a.port("a"), b.port("b"), c.port("c"));
            c.send(FRAME);
            assertThat(List.of(b.receive(), b.receive())).containsOnly(FRAME);
        }

        assertThat(Stream.of("a", "b", "c").map(name -> pipeline.portNumber(name).orElseThrow()))
                .containsExactly(1, 2, 0);
        assertThat(pipeline.ports()).extracting(PortStatus::name).containsExactly("a", "b", "c");
        assertThat(pipeline.ports()).extracting(PortStatus::rxFrames).containsExactly(10L, 0L, 1L);
    }

    @Test
    void twoPortsSwapTheirAddresses() throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        Pipeline pipeline = start("", a.port("a"), b.port("b"));

        change(pipeline, "", b.port("a"), a.port("b"));
        b.send(FRAME);

        assertThat(a.receive()).isEqualTo(FRAME);
    }

    @Test
    void aChangeThatFailsOrIsAbandonedLeavesNothingBehind() throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        var c = new Peer("127.0.0.1");
        Pipeline pipeline = start("", a.port("a"), b.port("b"));
        String taken = "{name: d, listen: '127.0.0.1:%d', peer: '127.0.0.1:1'}";
        String keyless =
                "{name: a, listen: '127.0.0.1:%d', peer: '127.0.0.1:1', key-file: /no/key}";

        assertThatThrownBy(
                        () ->
                                change(
                                        pipeline,
                                        "",
                                        b.port("b"),
                                        c.port("c"),
                                        taken.formatted(a.socket.getLocalPort())))
                .hasMessageStartingWith("port d: cannot listen on 127.0.0.1:");
        assertThatThrownBy(
                        () ->
                                change(
                                        pipeline,
                                        "",
                                        b.port("b"),
                                        keyless.formatted(a.switchAddress.getPort())))
                .hasMessageStartingWith("port a: ")
                .hasMessageContaining("/no/key");
        pipeline.prepare(parse("", b.port("b"), c.port("c")), Map.of()).close();

        new DatagramSocket(c.switchAddress).close();
        a.send(FRAME);
        assertThat(b.receive()).isEqualTo(FRAME);
        assertThat(pipeline.ports()).extracting(PortStatus::name).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource({"false, shards", "true, shards", "true, stages"})
    void disablingOrStoppingFirstDeliversWhatIsQueued(boolean stops, String layout)
            throws Exception {
        var a = new Peer("127.0.0.1");
        var b = new Peer("127.0.0.1");
        Pipeline pipeline =
                start(
                        "queue-timeout: off\nlayout: " + layout,
                        a.port("a"),
                        with(b.port("b"), "rate: 64kbit"));
        for (int frame = 0; frame < 50; frame++) {
            a.send(FRAME);
        }
        await().pollInterval(Duration.ofMillis(1))
                .until(() -> pipeline.ports().getFirst().rxFrames() == 50);

        if (stops) {
            opened.remove(pipeline);
            pipeline.close();
        } else {
            change(
                    pipeline,
                    "queue-timeout: off",
                    a.port("a"),
                    with(b.port("b"), "admin: disabled"));
            assertThat(pipeline.ports().getLast().up()).isFalse();
            await().until(() -> pipeline.drainState("b") == DrainState.DRAINED);
        }

        assertThat(pipeline.ports().getLast().txFrames()).isEqualTo(50);
        assertThat(b.receive()).isEqualTo(FRAME);
        new DatagramSocket(b.switchAddress).close();
    }

    @Test
    void onlyNewLinkTermsRestartALink() throws Exception {
        String link = "{name: b, listen: '127.0.0.1:%d', peer: '127.0.0.1:%d', link-timeout: 1h}";
        int nearPort = freeAddress("127.0.0.1").getPort();
        int farPort = freeAddress("127.0.0.1").getPort();
        String near = link.formatted(nearPort, farPort);
        Pipeline pipeline = start("", near);
        Pipeline other = start("", link.formatted(farPort, nearPort));
        await().until(() -> pipeline.ports().getFirst().up());

        change(pipeline, "cna: 5", with(near, "npi: [3], rate: 1gbit, admin: drained"));
        await().until(() -> pipeline.drainState("b") == DrainState.DRAINED);
        assertThat(other.drainState("b")).isEqualTo(DrainState.PEER);
        assertThat(pipeline.ports().getFirst().linkUps()).isOne();

        change(pipeline, "", with(near, "lanes: 2"));
        await().until(() -> pipeline.ports().getFirst().linkUps() == 2);
        await().until(() -> other.drainState("b") == DrainState.NONE);
        assertThat(pipeline.answersWithin(Duration.ofSeconds(20))).isTrue();
    }

    private static String with(String port, String keys) {
        return port.replace("}", ", " + keys + "}");
    }

    private static SwitchConfig parse(String settings, String... ports) throws Exception {
        String text =
                "name: sw\n%s\nports: [%s]\nroutes: [{to: 0x000202, via: b}]"
                        .formatted(settings, String.join(", ", ports));
        return ConfigReader.parse(text, "test");
    }

    private static void change(Pipeline pipeline, String settings, String... ports)
            throws Exception {
        try (var change = pipeline.prepare(parse(settings, ports), Map.of())) {
            change.apply();
        }
    }

    private Pipeline start(String settings, String... ports) throws Exception {
        config = parse(settings, ports);
        Pipeline pipeline = Pipeline.start(config);
        opened.add(pipeline);
        return pipeline;
    }

    private void route(Pipeline pipeline, Destination to, Route... entries) throws IOException {
        try (var change = pipeline.prepare(config, Map.of(to, List.of(entries)))) {
            change.apply();
        }
    }

    private static List<String> forwardingThreadsCpus() throws IOException {
        List<String> cpus = new ArrayList<>();
        try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
            for (Path task : tasks.toList()) {
                Map<String, String> status = readStatus(task);
                if (status.getOrDefault("Name", "").startsWith("forwarding-")) {
                    cpus.add(status.get("Cpus_allowed_list"));
                }
            }
        }
        return cpus;
    }

    private static Map<String, String> readStatus(Path task) {
        try {
            return Files.readAllLines(task.resolve("status")).stream()
                    .map(line -> line.split(":", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1].strip()));
        } catch (IOException threadEnded) {
            return Map.of();
        }
    }

    private static InetSocketAddress freeAddress(String host) {
        try (var socket = new DatagramSocket(new InetSocketAddress(host, 0))) {
            return (InetSocketAddress) socket.getLocalSocketAddress();
        } catch (SocketException missing) {
            return abort("this host has no " + host);
        }
    }

    /** The far end of a raw port. */
    private final class Peer {
        final String host;
        final DatagramSocket socket;
        final InetSocketAddress switchAddress;

        Peer(String host) throws IOException {
            this.host = host;
            socket = new DatagramSocket(freeAddress(host));
            socket.setSoTimeout(20_000);
            opened.add(socket);
            switchAddress = freeAddress(host);
        }

        String port(String name) {
            return "{name: %s, type: raw, listen: '%s:%d', peer: '%s:%d'}"
                    .formatted(name, host, switchAddress.getPort(), host, socket.getLocalPort());
        }

        void send(byte[] bytes) throws IOException {
            socket.send(new DatagramPacket(bytes, bytes.length, switchAddress));
        }

        byte[] receive() throws IOException {
            var packet = new DatagramPacket(new byte[2048], 2048);
            socket.receive(packet);
            return Arrays.copyOf(packet.getData(), packet.getLength());
        }
    }
}
