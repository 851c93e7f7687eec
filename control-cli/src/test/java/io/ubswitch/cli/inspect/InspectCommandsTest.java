package io.ubswitch.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.cli.Result;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.wire.link.Plength;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Trace, drops, capture and events against a real daemon, whose port a is this test's socket. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InspectCommandsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** CFG 7 on lane 3, from 0x000101 to 0x000202. */
    private static final String FRAME =
            "0067802d00010100020280025a320200000001000002000000090000000061c96b7b";

    private static final String UNROUTED = FRAME.replace("000202", "000999");

    private static Lab lab;
    private static LabSwitch daemon;
    private static DatagramSocket a;
    private static DatagramSocket b;
    private static SocketAddress portA;
    private static URI metricsPage;

    @BeforeAll
    static void start() throws IOException {
        lab = Lab.open();
        a = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        b = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        daemon =
                lab.onFreePorts(
                        free -> {
                            portA = free.socketAddress("a");
                            metricsPage =
                                    URI.create("http://" + free.address("metrics") + "/metrics");
                            return lab.startSwitch(
                                    "sw",
                                    """
                                    cna: 0x100
                                    metrics: %s
                                    ports:
                                      - {name: a, type: raw, listen: '%s', peer: '127.0.0.1:%d', npi: [1, 7]}
                                      - {name: b, type: raw, listen: '%s', peer: '127.0.0.1:%d', npi: [1]}
                                      - {name: c, listen: '%s', peer: '%s'}
                                    routes:
                                      - {to: 0x200/16, via: [b, c]}
                                      - {to: 0x300, via: c}
                                      - {to: 10.0.0.0/8, via: b}
                                    """
                                            .formatted(
                                                    free.address("metrics"),
                                                    free.address("a"),
                                                    a.getLocalPort(),
                                                    free.address("b"),
                                                    b.getLocalPort(),
                                                    free.address("c"),
                                                    free.address("nothing")));
                        });
    }

    @AfterAll
    static void stop() {
        a.close();
        b.close();
        lab.close();
    }

    @Test
    @Order(0)
    void traceTellsEachStageAndCountsNothing() throws IOException {
        List<PortStatus> before = daemon.ports().subList(0, 2);

        assertThat(run("trace --in a --hex " + FRAME).out())
                .isEqualTo(
                        """
                        0x000101 > 0x000202, CFG 7, VL 3, 34 bytes
                          ingress    port a
                          classify   routed by its 24-bit CNA
                          partition  not checked: only IP frames carry an NPI
                          route      matches 0x000200/16, via b (up, cost 1), c (down, cost 1)
                          path       port b, the only choice
                          lane       stays on VL 3
                          egress     port b is up, and lets this partition, kind and size out
                          queue      nothing waits at the port now
                          send       by port b on VL 3
                        """);
        assertThat(run("trace 0x999 --in a").out()).contains("no route matches 0x000999", "Fix: ");
        assertThat(daemon.ports().subList(0, 2)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "0x999, route, no_route",
        "0x300, path, link_down",
        "10.1.1.1 --npi 8, partition, npi_denied",
        "10.1.1.1 --npi 7, egress, npi_denied",
        "--hex 00, classify, malformed",
        "--hex 0067802d0001010002028002, classify, malformed"
    })
    void traceNamesTheStageThatDrops(String frame, String stage, String reason) {
        JsonObject trace = lines(run("trace --json --in a " + frame).out()).getFirst();

        assertThat(trace.objects("steps").getLast().text("stage")).isEqualTo(stage);
        assertThat(trace.text("reason")).isEqualTo(reason);
        assertThat(trace.text("syndrome")).isEqualToIgnoringCase("drop_" + reason);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "trace | 2 | give a destination",
                "trace --hex 00 | 2 | add --in PORT",
                "trace --in a --hex 0g | 2 | is not a hex digit",
                "trace --live 1 --lbf 3 | 2 | leave out --lbf",
                "trace --live 1001 | 1 | 1000",
                "trace 1 --in z | 1 | PORT_UNKNOWN",
                "drops --reason lost | 1 | no_route",
                "capture -w /dev/null --direction up | 1 | use in, out or dropped",
                "capture -w /dev/null --vl 16 | 1 | 15",
                "capture -w /dev/full -D 0.01 | 1 | OUTPUT_FAILED",
                "events --since soon | 2 | is not a time",
                "events --kind links | 2 | daemon, link",
                "events --state-dir /dev/null/x | 1 | INPUT_FAILED"
            })
    void refusesWithTheFix(String words, int status, String message) {
        Result result = run(words);

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).contains(message);
    }

    @Test
    void traceWarnsOfAnIngressThatIsDown() {
        assertThat(run("trace 10.1.1.1 --in c --npi 1/low").out())
                .contains("0.0.0.0 > 10.1.1.1, CFG 3, VL 0, NPI 1/low, 38 bytes")
                .contains("ipv4.ttl 64 to 63")
                .endsWith("Note: port c is down, so no frame comes in by it now\n");
    }

    @Test
    void traceTellsTheFateOfAnyBytes() throws IOException {
        var random = new Random(1);
        try (var client = ControlClient.connect(daemon.runDir())) {
            for (int i = 0; i < 400; i++) {
                byte[] frame = new byte[5 + random.nextInt(i % 2 == 0 ? 20 : 100)];
                random.nextBytes(frame);
                int plength = Plength.encode(frame.length - 4);
                ByteBuffer.wrap(frame).putInt(random.nextInt(10) << 16 | plength);
                if (frame.length > 10) {
                    frame[10] = (byte) (i % 4 == 1 ? 0x45 : 0x60); // The version of IP.
                }
                String hex = HexFormat.of().formatHex(frame);
                JsonObject trace = client.call(Request.TRACE, Map.of("in", "c", "frame", hex));

                assertThat(trace.text("outcome")).as(hex).isIn("dropped", "local", "sent");
            }
        }
    }

    @Test
    void dropsShowsHeadersAndSyndromes() throws IOException {
        send(UNROUTED, "", UNROUTED.substring(0, 40));
        await().atMost(PATIENCE).until(() -> run("drops").out().contains("20 bytes"));

        assertThat(run("drops --port a -v").out())
                .contains("0x000101 > 0x000999, CFG 7, VL 3, 34 bytes", "dcna=0x000999")
                .containsPattern("malformed +1  0 bytes")
                .contains("the frame has 20 bytes, but PLENGTH says 34", "DROP_NO_ROUTE", "Fix: ");
        String array = run("drops --reason NO-ROUTE -c 1 --json").out();
        JsonObject drop = lines(array.substring(1, array.lastIndexOf(']'))).getFirst();
        assertThat(drop.text("frame")).isEqualTo(UNROUTED);
        assertThat(drop.object("headers").object("nth24").number("dcna")).isEqualTo(0x999);
        assertThat(run("drops --port b").out()).startsWith("No such frame");
    }

    @Test
    void dropsOutlastTheirPort() throws IOException {
        SocketAddress port =
                lab.onFreePorts(
                        free -> {
                            Result added =
                                    run(
                                            "port add gone --type raw --listen %s --peer 127.0.0.1:%d"
                                                    .formatted(
                                                            free.address("gone"),
                                                            b.getLocalPort()));
                            if (added.status() != 0) {
                                throw new IOException(added.err());
                            }
                            return free.socketAddress("gone");
                        });
        b.send(new DatagramPacket(new byte[1], 1, port));
        await().atMost(PATIENCE).until(() -> run("drops").out().contains("gone"));

        assertThat(run("port del gone").status()).isZero();

        assertThat(run("drops --port gone").out()).containsPattern("gone +gone +malformed");
        assertThat(run("drops --port never").err()).contains("PORT_UNKNOWN");
    }

    @Test
    void aFailedReloadAndAnUnconfirmedCommitAreSeen() throws IOException {
        String good = Files.readString(daemon.configFile());
        Files.writeString(daemon.configFile(), good + "colour: red\n");
        assertThat(run("config reload").status()).isOne();
        Files.writeString(daemon.configFile(), good);
        assertThat(metrics()).contains("ubswitch_reload_failed 1.0");
        await().atMost(PATIENCE)
                .until(
                        () ->
                                run("events --kind daemon")
                                        .out()
                                        .matches("(?s).*not be reloaded.*colour.*"));
        assertThat(run("config reload").status()).isZero();
        assertThat(metrics())
                .contains("ubswitch_reload_failed 0.0", "ubswitch_commit_unconfirmed 0.0");

        assertThat(run("route add 0x500 --via b --confirm-within 10m").status()).isZero();
        assertThat(metrics()).contains("ubswitch_commit_unconfirmed 1.0");
        assertThat(run("config rollback").status()).isZero();
        assertThat(metrics()).contains("ubswitch_unconfirmed_rollbacks_total 0.0");
        assertThat(run("route add 0x500 --via b --confirm-within 1s").status()).isZero();
        await().atMost(PATIENCE)
                .untilAsserted(
                        () ->
                                assertThat(metrics())
                                        .contains(
                                                "ubswitch_unconfirmed_rollbacks_total 1.0",
                                                "ubswitch_commit_unconfirmed 0.0"));
    }

    @Test
    void aLiveTraceFollowsTheFramesThatPassItsFilter() throws Exception {
        FutureTask<Result> trace = begin("trace --live 2 -W 60 --json --in a --from 0x101");

        send(FRAME.replace("000101", "000102"), FRAME, UNROUTED, FRAME);

        List<JsonObject> traces = lines(trace.get().out());
        assertThat(traces)
                .map(each -> each.text("frame") + " " + each.text("outcome"))
                .containsExactlyInAnyOrder(FRAME + " sent", UNROUTED + " dropped");
    }

    @Test
    void tsharkReadsACapture() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/tshark")), "needs tshark");
        Path file = lab.directory().resolve("a.pcapng");
        Instant start = Instant.now();
        FutureTask<Result> capture =
                begin("capture --direction in,out,dropped --vl 3 -c 4 -s 30 -w " + file);

        send(FRAME, UNROUTED);

        assertThat(capture.get().out()).isEqualTo("4 frames captured, 0 lost\n");
        var command = new ArrayList<>(List.of("tshark", "-r", file.toString(), "-T", "fields"));
        for (String field :
                "interface_name packet_flags_direction len comment time_epoch".split(" ", -1)) {
            command.addAll(List.of("-e", "frame." + field));
        }
        command.addAll(List.of("-e", "data.data"));
        Child tshark = lab.start("tshark", command);
        assertThat(tshark.awaitExit(PATIENCE)).isZero();
        assertThat(tshark.output().replaceAll("[0-9]{10}\\.[0-9]{9}", "T").lines())
                .containsExactlyInAnyOrder(
                        "a\t0x00000001\t34\t\tT\t" + FRAME.substring(0, 60),
                        "b\t0x00000002\t34\t\tT\t" + FRAME.substring(0, 60),
                        "a\t0x00000001\t34\t\tT\t" + UNROUTED.substring(0, 60),
                        "a\t\t34\tdropped: no_route\tT\t" + UNROUTED.substring(0, 60));
        assertThat(Long.parseLong(tshark.output().split("[\t.]", -1)[4]))
                .isBetween(start.getEpochSecond(), Instant.now().getEpochSecond());
    }

    @Test
    void aCaptureWithoutFramesEndsWhenItsPipeIsClosed() throws Exception {
        Path pipe = lab.directory().resolve("pipe");
        assertThat(lab.start("mkfifo", List.of("mkfifo", pipe.toString())).awaitExit(PATIENCE))
                .isZero();
        FutureTask<Result> capture = begin("capture --port c -w " + pipe);

        try (var reader = new FileInputStream(pipe.toFile())) {
            assertThat(reader.read()).isEqualTo(0x0A);
        }

        assertThat(capture.get(1, TimeUnit.MINUTES).out()).isEqualTo("0 frames captured, 0 lost\n");
    }

    @Test
    void followingEventsEndsWellOnAnInterrupt() throws Exception {
        var events = new FutureTask<>(() -> run("events --follow --kind daemon"));
        Thread thread = Thread.ofPlatform().daemon().start(events);
        await().atMost(PATIENCE).until(() -> thread.getState() == Thread.State.TIMED_WAITING);

        thread.interrupt();

        assertThat(events.get().status()).isZero();
        assertThat(events.get().err()).isEmpty();
    }

    @Test
    @Order(Integer.MAX_VALUE - 1)
    void aClientThatVanishesEndsItsCapture() throws IOException {
        List<ControlClient> clients = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            ControlClient client = ControlClient.connect(daemon.runDir());
            clients.add(client);
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> client.call(Request.CAPTURE, Map.of()).members().isEmpty());
        }
        assertThat(run("capture -w /dev/null").err()).contains("DAEMON_BUSY");

        for (ControlClient client : clients) {
            client.close();
        }

        await().atMost(PATIENCE).until(() -> run("capture -w /dev/null -D 0.001").status() == 0);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void eventsOutliveAKilledDaemon() {
        assertThat(run("route add 0x400 --via b").status()).isZero();
        await().atMost(PATIENCE)
                .until(() -> run("events --kind commit").out().contains("0x000400"));

        daemon.process().kill();

        assertThat(run("events --since 1h").out())
                .contains("switch sw started", "port a is up", "0x000400");
        assertThat(Result.execute("events", "--config", daemon.configFile().toString()))
                .isEqualTo(Result.execute("events", "--state-dir", daemon.stateDir().toString()))
                .isEqualTo(run("events"));
        assertThat(lines(run("events --json --kind link --port b").out()))
                .singleElement()
                .matches(event -> event.text("state").equals("up"));
        assertThat(run("events --since 2999-01-01").out()).isEmpty();
    }

    /** Runs a command that watches, and returns once it does. */
    private static FutureTask<Result> begin(String words) {
        Instant start = Instant.now();
        var task = new FutureTask<>(() -> run(words));
        Thread.ofPlatform().daemon().start(task);
        await().atMost(PATIENCE)
                .until(() -> run("events --kind capture --since " + start).out().contains("began"));
        return task;
    }

    private static String metrics() throws IOException {
        try (var page = metricsPage.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }

    private static void send(String... frames) throws IOException {
        for (String frame : frames) {
            byte[] bytes = HexFormat.of().parseHex(frame);
            a.send(new DatagramPacket(bytes, bytes.length, portA));
        }
    }

    private static List<JsonObject> lines(String json) {
        return json.lines().map(line -> Json.parse(line.getBytes(UTF_8))).toList();
    }

    private static Result run(String words) {
        var args = new ArrayList<>(List.of("--run-dir", daemon.runDir().toString()));
        args.addAll(List.of(words.split(" ")));
        return Result.execute(args.toArray(String[]::new));
    }
}
