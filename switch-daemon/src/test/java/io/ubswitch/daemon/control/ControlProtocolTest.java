package io.ubswitch.daemon.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Destination;
import io.ubswitch.daemon.Daemon;
import io.ubswitch.daemon.FakeDataplane;
import io.ubswitch.daemon.Json;
import io.ubswitch.daemon.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlProtocolTest {
    private final FakeDataplane dataplane = new FakeDataplane();
    private final List<SocketChannel> sockets = new ArrayList<>();
    @TempDir Path directory;
    private Path runDir;
    private Daemon daemon;

    @BeforeEach
    void start() throws Exception {
        runDir = directory.resolve("run");
        String file =
                "{name: s, run-dir: run, state-dir: run, ports: [{name: a, listen: 1, peer: 2}]}";
        daemon =
                Daemon.start(
                        ConfigReader.read(Files.writeString(directory.resolve("sw.yaml"), file)),
                        _ -> dataplane);
    }

    @AfterEach
    void stop() throws IOException {
        daemon.close();
        for (SocketChannel socket : sockets) {
            socket.close();
        }
    }

    private SocketChannel send(String text) throws IOException {
        var socket = SocketChannel.open(UnixDomainSocketAddress.of(runDir.resolve("control.sock")));
        sockets.add(socket);
        socket.write(UTF_8.encode(text));
        return socket;
    }

    private List<String> converse(String text) throws IOException {
        return new BufferedReader(Channels.newReader(send(text).shutdownOutput(), UTF_8))
                .lines()
                .toList();
    }

    @Test
    void answersEachLineInTurn() throws Exception {
        assertThat(
                        converse(
                                """
                                {"version":1,"command":"route add","to":514,"via":["a"],"cost":2}\r
                                \r
                                {"command":"route list"}
                                {"command":"route del","to":"0x202"}
                                {"command":"route list"}\
                                """))
                .containsExactly(
                        "{\"result\":{}}",
                        "{\"result\":{\"routes\":[{\"to\":\"0x000202\",\"via\":[\"a\"],\"cost\":2}]}}",
                        "{\"result\":{}}",
                        "{\"result\":{\"routes\":[]}}");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    hello | not JSON | COMMAND_MALFORMED
                    [] | expected a JSON object | COMMAND_MALFORMED
                    {"command":"stats"} {} | more text | COMMAND_MALFORMED
                    {"command":"stats" | not JSON | COMMAND_MALFORMED
                    {"a":[[[[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]]]} | depth | COMMAND_MALFORMED
                    {"version":99999999999999999999} | out of range | COMMAND_MALFORMED
                    {} | 'command' is missing | COMMAND_MALFORMED
                    {"command":"reboot"} | 'reboot' is not a command | COMMAND_UNKNOWN
                    {"version":2,"command":"stats"} | speaks version 1 | COMMAND_VERSION_MISMATCH
                    {"command":"route add","to":1,"via":["a"],"dry_run":true} | takes no 'dry_run' | COMMAND_UNKNOWN
                    {"command":"route add","to":1,"via":"a"} | 'via' must hold a list | COMMAND_MALFORMED
                    {"command":"route add","to":1,"via":[null]} | null | COMMAND_MALFORMED
                    {"command":"route add","to":1,"via":[]} | names no port | VALUE_INVALID
                    {"command":"route add","to":1,"via":["a","zz"]} | 'zz' is not a port | PORT_UNKNOWN
                    {"command":"route add","to":"x","via":["a"]} | 'x' is not a destination | VALUE_INVALID
                    {"command":"route add","to":1,"via":["a"],"cost":65536} | the cost '65536' | VALUE_INVALID
                    {"command":"route del","to":1} | no route to 0x000001 | ROUTE_UNKNOWN
                    {"command":"route del","to":1,"via":[]} | names no port | VALUE_INVALID
                    """)
    void aBadRequestIsRefusedAndChangesNothing(String request, String reason, Syndrome syndrome)
            throws Exception {
        List<String> replies = converse(request + "\n{\"command\":\"route list\"}\n");

        JsonObject refusal = Json.parse(replies.get(0).getBytes(UTF_8));
        assertThat(refusal.text("error")).contains(reason);
        assertThat(refusal.members())
                .containsEntry("syndrome", syndrome.name())
                .containsEntry("status", syndrome.status().name());
        assertThat(replies.get(1)).isEqualTo("{\"result\":{\"routes\":[]}}");
        assertThat(dataplane.routes).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    {"error":"no","code":"0x05010006"} | PORT_UNKNOWN
                    {"error":"no","code":"0x05FF0001"} | COMMAND_FAILED
                    {"error":"no"} | COMMAND_FAILED
                    """)
    void aClientReadsTheRefusalsOfOtherVersions(String reply, Syndrome syndrome) {
        var refusal = CommandException.fromJson(Json.parse(reply.getBytes(UTF_8)));

        assertThat(refusal).hasMessage("no");
        assertThat(refusal.syndrome()).isEqualTo(syndrome);
    }

    @Test
    void anEndlessLineIsRefused() throws Exception {
        assertThat(converse("x".repeat(Connection.MAX_REQUEST_BYTES + 1)))
                .containsExactly(
                        "{\"error\":\"the request is too long; the limit is 1048576"
                            + " bytes\",\"status\":\"LIMIT_EXCEEDED\",\"syndrome\":\"COMMAND_TOO_LONG\",\"code\":\"0x05010004\"}");
    }

    @Test
    void stuckClientsBlockNobodyAndTheOldestMakesRoom() throws Exception {
        SocketChannel oldest = send("");
        send("{\"command\":\"stats\"}\n".repeat(3000)); // Far more replies than a socket holds.
        for (int i = 0; i < ControlServer.MAX_CLIENTS; i++) {
            send("{\"command\":");
        }

        try (var client = ControlClient.connect(runDir)) {
            client.addRoute("1", List.of("a"), 1);
        }

        assertThat(dataplane.routes).containsOnlyKeys(Destination.cna(1));
        assertThat(oldest.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }

    @Test
    void concurrentCommitsAreAllKept() throws Exception {
        List<Future<?>> results = new ArrayList<>();
        try (var threads = Executors.newFixedThreadPool(8)) {
            for (int cna = 1; cna <= 40; cna++) {
                String line = "{\"command\":\"route add\",\"to\":" + cna + ",\"via\":[\"a\"]}";
                SocketChannel socket = send("");
                results.add(
                        threads.submit(
                                () ->
                                        socket.write(UTF_8.encode(line + "\n"))
                                                + socket.read(ByteBuffer.allocate(99))));
            }
        }
        for (Future<?> result : results) {
            result.get();
        }
        daemon.close();
        start();

        try (var client = ControlClient.connect(runDir)) {
            assertThat(client.call(Request.ROUTE_LIST, Map.of()).objects("routes")).hasSize(40);
        }
        assertThat(dataplane.routes).hasSize(40);
    }

    @Test
    void aChangeThatCannotBeStoredIsNotApplied() throws Exception {
        Files.createDirectory(runDir.resolve("journal/head.json.new"));

        try (var client = ControlClient.connect(runDir)) {
            assertThatThrownBy(() -> client.addRoute("1", List.of("a"), 1))
                    .hasMessageStartingWith("cannot write the journal")
                    .extracting(failure -> ((CommandException) failure).syndrome())
                    .isEqualTo(Syndrome.JOURNAL_FAILED);
        }
        assertThat(dataplane.routes).isEmpty();
    }

    @Test
    void theClientReadsEveryCounter() throws Exception {
        try (var client = ControlClient.connect(runDir)) {
            assertThat(client.stats()).isEqualTo(new Stats(List.of(FakeDataplane.PORT), 14));
        }
    }

    @Test
    void otherUsersAreShutOutAndTheSocketGoesWithTheDaemon() throws Exception {
        Path socket = runDir.resolve("control.sock");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(runDir)))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                .isEqualTo("rw-rw----");

        daemon.close();

        assertThat(socket).doesNotExist();
        assertThatThrownBy(() -> ControlClient.connect(runDir))
                .isInstanceOf(NoDaemonException.class);
    }

    @Test
    void theClientGivesUpOnASilentDaemonEvenAtTheEndOfALongPath() throws Exception {
        Path deep = Files.createDirectory(directory.resolve("d".repeat(200)));

        try (var _ = ControlServer.bind(deep);
                var client = ControlClient.connect(deep, Duration.ofSeconds(1))) {
            assertThatThrownBy(client::ports).hasMessageContaining("silent for 1 s");
        }
    }
}
