package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.Program;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real commands and a real daemon, with a cap on their heaps, are given too much. */
@Tag("long")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class CommandLimitsTest {
    private static final Program CLI = new Program("ubswitch", "io.ubswitch.cli.Main");
    private static final String SMALL_HEAP = "128m";

    /** Enough for every limit to have its full value. */
    private static final String LARGE_HEAP = "8g";

    /** So that idle connections for metrics stay open, however slowly a test makes them. */
    private static final String KEEP_IDLE =
            "-Dsun.net.httpserver.maxIdleConnections=1000 -Dsun.net.httpserver.idleInterval=600";

    private final Lab lab = Lab.open();

    CommandLimitsTest() throws IOException {}

    @AfterEach
    void close() {
        lab.close();
    }

    @ParameterizedTest
    @CsvSource({
        "config check /dev/zero, the file is too large",
        "fabric check /dev/zero, the file is too large",
        "lab run /dev/zero --virtual, the file is too large",
        "send 1 hi --cna 2 --listen 1 --via 2 --key-file /dev/zero, at most 4096 bytes",
        "send 1 hi --cna 2 --listen 1 --via 2 --token-file /dev/zero, token",
    })
    void anEndlessFileIsRefused(String arguments, String message) throws IOException {
        assertThat(refusal(SMALL_HEAP, arguments)).contains(message);
    }

    @Test
    void aFileHas256MibAndTwoMillionRoutes() throws IOException {
        Path file = lab.directory().resolve("large.yaml");
        Files.writeString(file, "name: sw\nroutes:\n" + "- x\n".repeat(2_000_001));

        assertThat(refusal(LARGE_HEAP, "config check /dev/zero")).contains("limit is 256MiB\n");
        assertThat(refusal(LARGE_HEAP, "config check " + file)).contains("limit is 2000000\n");
    }

    @Test
    void aDaemonReloadsWhatItsHeapHoldsAndOutlivesMore() throws IOException {
        LabSwitch daemon = startSwitch(routes(1, 100_000), "256m");

        try (var client = ControlClient.connect(daemon.runDir(), PATIENCE)) {
            for (int round = 1; round <= 5; round++) {
                daemon.writeConfig(routes(round * 200_000, 100_000));
                assertThat(client.call(Request.CONFIG_RELOAD, Map.of()).number("changes"))
                        .isEqualTo(200_000);
            }

            var more =
                    IntStream.rangeClosed(1, 10_000)
                            .mapToObj(cna -> new Edit.AddRoute("" + cna, List.of("a")));
            assertThatThrownBy(() -> client.commit(more.toList()))
                    .hasMessageContainingAll("routes", "-Xmx");

            daemon.writeConfig(routes(1, 110_000));
            assertThatThrownBy(() -> client.call(Request.CONFIG_RELOAD, Map.of()))
                    .hasMessageContainingAll("values", "-Xmx");
            assertThat(client.ports()).hasSize(1);
        }
    }

    /** A heap of 128 MiB allows a request of 233,016 values, and these come close. */
    @Test
    void aDaemonOutlivesTheRequestsThatTakeMostHeap() throws IOException {
        LabSwitch daemon = startSwitch(routes(1, 1));
        Object nested = 0;
        for (int depth = 0; depth < 16; depth++) {
            nested = Map.of("", nested);
        }
        List<Integer> numbers = IntStream.rangeClosed(1, 230_000).boxed().toList();
        var entries = numbers.stream().limit(1000).map(n -> Map.of("via", List.of(n), "cost", n));
        var wide = Map.of("to", numbers.subList(0, 40_000), "entries", entries.toList());
        var crowded = Map.of("to", List.of(1), "entries", List.of(Map.of("via", numbers)));
        var settings = Map.of("name", "sw", "x", nCopies(13_700, nested));
        Map<String, Object> bloated = Map.of("file", "a", "settings", settings);
        var edit = Map.of("op", "route add", "target", 1, "ports", numbers);

        try (var client = ControlClient.connect(daemon.runDir(), PATIENCE)) {
            assertRefused(client, Request.CONFIG_APPLY, bloated, "'x'");
            assertRefused(client, Request.COMMIT, Map.of("edits", List.of(edit)), "too many ports");
            assertRefused(client, Request.CONFIG_APPLY, configWith(wide), "routes at most");
            assertRefused(client, Request.CONFIG_APPLY, configWith(crowded), "than 1024 ports");
            assertRefused(client, Request.STATS, Map.of("x", nCopies(13_800, nested)), "233016");
        }
        assertThat(daemon.ports()).hasSize(1);
    }

    private static Map<String, Object> configWith(Object routes) {
        return Map.of("file", "a", "settings", Map.of("name", "sw"), "routes", List.of(routes));
    }

    @Test
    void aDaemonRefusesOneMoreOfEachThingAndGoesOn() throws IOException {
        LabSwitch daemon = startSwitch(routes(1, 1));
        List<ControlClient> clients = new ArrayList<>();
        try (var last = ControlClient.connect(daemon.runDir())) {
            assertRefused(last, Request.TRACE_LIVE, Map.of("count", 1001), "1000");
            assertRefused(last, Request.CONFIG_RELOAD, Map.of("comment", "c".repeat(501)), "500");
            assertRefused(last, Request.CONFIG_RELOAD, Map.of("confirm_within", "3601s"), "1h");
            for (int capture = 0; capture < 4; capture++) {
                clients.add(ControlClient.connect(daemon.runDir()));
                clients.getLast().call(Request.CAPTURE, Map.of());
            }
            assertRefused(last, Request.CAPTURE, Map.of(), "at most 4 captures");

            assertThat(last.ports()).hasSize(1);
        } finally {
            for (ControlClient client : clients) {
                client.close();
            }
        }
    }

    @Test
    void anEndlessFileOfResultsIsRefused() throws IOException {
        var ubperf = new Program("ubperf", "io.ubswitch.perf.Main");

        assertThat(refusal(ubperf, "512m", "compare --from /dev/zero")).contains("64 MiB");
    }

    @Test
    void aLabHasHalfAMillionLinks() throws IOException {
        assertThat(refusal("512m", "lab run full-mesh:1000 --virtual")).contains("500000 links");
    }

    @Test
    void aBatchHasAMillionCommands() throws IOException {
        LabSwitch daemon = startSwitch(routes(1, 1));
        Path file = lab.directory().resolve("batch");
        Files.writeString(file, "route del 1\n".repeat(1_000_001));

        assertThat(refusal("512m", "--run-dir " + daemon.runDir() + " batch " + file))
                .contains("may have 1000000 commands");
    }

    @Test
    void theMetricsServerClosesConnectionsPast256() throws IOException {
        HostPort address =
                lab.onFreePorts(
                        free -> {
                            startSwitch("metrics: " + free.address("metrics") + "\n");
                            return free.address("metrics");
                        });
        List<Socket> sockets = new ArrayList<>();
        try {
            while (sockets.size() < 257) {
                sockets.add(new Socket(address.host(), address.port()));
                sockets.getLast().setSoTimeout((int) PATIENCE.toMillis());
                if (sockets.size() < 257) {
                    assertThat(askForHealth(sockets.getLast())).isEqualTo("HTTP/1.1 200");
                }
            }

            assertThat(answerOrNothing(sockets.getLast())).isEmpty();
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }

    private static String answerOrNothing(Socket socket) throws IOException {
        try {
            return askForHealth(socket);
        } catch (SocketException _) {
            return "";
        }
    }

    private static String askForHealth(Socket socket) throws IOException {
        socket.getOutputStream().write("GET /healthz HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        return new String(socket.getInputStream().readNBytes(12), UTF_8);
    }

    private static void assertRefused(
            ControlClient client, Request request, Map<String, Object> arguments, String message) {
        assertThatThrownBy(() -> client.call(request, arguments)).hasMessageContaining(message);
    }

    private LabSwitch startSwitch(String settings) throws IOException {
        return startSwitch(settings, SMALL_HEAP);
    }

    private LabSwitch startSwitch(String settings, String heap) throws IOException {
        return lab.startSwitch(
                "sw", settings, List.of("env", "JDK_JAVA_OPTIONS=" + KEEP_IDLE + " -Xmx" + heap));
    }

    /** The port is disabled, so it opens no socket. */
    private static String routes(int first, int count) {
        return "ports: [{name: a, admin: disabled, listen: 1, peer: 2}]\nroutes:\n"
                + IntStream.range(first, first + count)
                        .mapToObj("- {to: %d, via: a}\n"::formatted)
                        .collect(Collectors.joining());
    }

    private String refusal(String heap, String arguments) throws IOException {
        return refusal(CLI, heap, arguments);
    }

    private String refusal(Program program, String heap, String arguments) throws IOException {
        var command = new ArrayList<>(program.command(List.of(arguments.split(" "))));
        command.add(1, "-Xmx" + heap);
        Child child = lab.start("ubswitch", command);
        assertThat(child.awaitExit(PATIENCE.multipliedBy(3))).isBetween(1, 2);
        String text = child.output() + child.errors();
        assertThat(text).doesNotContain("\tat ");
        return text;
    }
}
