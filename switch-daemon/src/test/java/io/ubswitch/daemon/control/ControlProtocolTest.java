package io.ubswitch.daemon.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Destination;
import io.ubswitch.daemon.Daemon;
import io.ubswitch.daemon.Edits;
import io.ubswitch.daemon.FakeDataplane;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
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
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
    void readersDoNotWaitWhileACommitDrainsPorts() throws Exception {
        var drained = new CompletableFuture<Boolean>();
        dataplane.drain = drained::join;
        try (var reader = ControlClient.connect(runDir)) {
            send(
                    """
                    {"command":"commit","confirm_within":"1h","edits":[{"op":"route add","target":7,"ports":["a"]}]}
                    """);
            await().atMost(Duration.ofMinutes(1)).until(() -> !dataplane.routes.isEmpty());

            assertThat(reader.call(Request.ROUTE_LIST, Map.of()).objects("routes")).hasSize(1);
            assertThat(reader.call(Request.CONFIG_SHOW, Map.of()).objects("routes")).hasSize(1);
            JsonObject latest =
                    reader.call(Request.CONFIG_HISTORY, Map.of()).objects("commits").getFirst();
            assertThat(latest.number("confirm_within_s")).isPositive();
        } finally {
            drained.complete(true);
        }
    }

    @Test
    void answersEachLineInTurn() throws Exception {
        assertThat(
                        converse(
                                """
                                {"version":1,"command":"commit","edits":[{"op":"route add","target":514,"ports":["a"],"set":{"cost":2}}]}\r
                                \r
                                {"command":"route list"}
                                {"command":"config rollback"}
                                {"command":"route list"}\
                                """))
                .containsExactly(
                        "{\"result\":{\"commit\":2,\"changes\":1,\"diff\":[\"+ route 0x000202 via a"
                                + " cost 2\"],\"notes\":[]}}",
                        "{\"result\":{\"routes\":[{\"to\":\"0x000202\",\"via\":[\"a\"],\"cost\":2}]}}",
                        "{\"result\":{\"commit\":3,\"changes\":1,\"diff\":[\"- route 0x000202 via a"
                                + " cost 2\"],\"notes\":[]}}",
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
                    {"command":"commit","edits":[],"force":true} | takes no 'force' | COMMAND_UNKNOWN
                    {"command":"commit","edits":[{"op":"route add","target":1,"ports":"a"}]} | 'ports' must hold a list | VALUE_INVALID
                    {"command":"commit","edits":[{"op":"route add","target":1,"ports":[null]}]} | null | COMMAND_MALFORMED
                    {"command":"commit","edits":[{"op":"route add","target":1,"ports":[]}]} | names no port | VALUE_INVALID
                    {"command":"commit","edits":[{"op":"route add","target":1,"ports":["a","zz"]}]} | 'zz' is not a port | PORT_UNKNOWN
                    {"command":"commit","edits":[{"op":"route add","target":"x","ports":["a"]}]} | 'x' is not a destination | VALUE_INVALID
                    {"command":"commit","edits":[{"op":"route add","target":1,"ports":["a"],"set":{"cost":65536}}]} | the cost '65536' | VALUE_INVALID
                    {"command":"commit","edits":[{"op":"route del","target":1}]} | no route to 0x000001 | ROUTE_UNKNOWN
                    {"command":"commit","edits":[{"op":"route del","target":1,"ports":[]}]} | names no port | VALUE_INVALID
                    {"command":"commit","edits":[],"comment":"a\\nb"} | control character | VALUE_INVALID
                    {"command":"commit","edits":[],"confirm_within":"60"} | --confirm-within: '60' | VALUE_INVALID
                    {"command":"config apply","settings":{"name":"s"},"routes":[{"to":[1],"entries":[{"via":["a"],"cost":1}]}]} | 'a' is not a port | VALUE_INVALID
                    {"command":"config apply","settings":{"name":"s","cna":0},"routes":[]} | means unassigned | CONFIG_INVALID
                    {"command":"config rollback"} | no earlier commit | COMMIT_UNKNOWN
                    {"command":"config rollback","to":2} | history has only commit 1 | COMMIT_UNKNOWN
                    {"command":"config confirm"} | no commit waits | NOTHING_TO_CONFIRM
                    {"command":"config reload"} | did not come from a file | CONFIG_INVALID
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
    void anEndlessLineIsRefusedAndAStalledLargeOneGivesWay() throws Exception {
        runDir = Files.createDirectory(directory.resolve("small"));
        try (var server = ControlServer.bind(runDir, 3_000_000);
                var client = ControlClient.connect(runDir)) {
            server.serve((_, arguments, _) -> Map.of("length", arguments.text("comment").length()));
            SocketChannel stalled = send("x".repeat(2_500_000));

            assertThat(
                            client.call(Request.COMMIT, Map.of("comment", "x".repeat(2_500_000)))
                                    .number("length"))
                    .isEqualTo(2_500_000);
            assertThat(stalled.read(ByteBuffer.allocate(1))).isEqualTo(-1);
            assertThatThrownBy(
                            () ->
                                    client.call(
                                            Request.COMMIT,
                                            Map.of("comment", "x".repeat(5_000_000))))
                    .hasMessageStartingWith("the request is too long; the limit is 3000000 bytes");
        }
    }

    @Test
    void aShortRequestThatIsDenseWithValuesIsRefused() throws Exception {
        runDir = Files.createDirectory(directory.resolve("small"));
        try (var server = ControlServer.bind(runDir, 2400);
                var client = ControlClient.connect(runDir)) {
            server.serve((_, _, _) -> Map.of());

            // With the version and the command, these make 100 values and 101.
            client.call(Request.COMMIT, Map.of("edits", Collections.nCopies(97, 0)));
            client.call(Request.COMMIT, Map.of("edits", Collections.nCopies(97, 0)));
            assertThatThrownBy(
                            () ->
                                    client.call(
                                            Request.COMMIT,
                                            Map.of("edits", Collections.nCopies(98, 0))))
                    .hasMessageContaining("2400 bytes, or 100 values");
        }
    }

    @Test
    void aLargeHeapAllowsMoreValuesButNoMoreBytes() throws Exception {
        runDir = Files.createDirectory(directory.resolve("large"));
        try (var server = ControlServer.bind(runDir, 144_000_000);
                var client = ControlClient.connect(runDir)) {
            server.serve((_, _, _) -> Map.of());

            assertThatThrownBy(
                            () ->
                                    client.call(
                                            Request.COMMIT,
                                            Map.of("comment", ",".repeat(6_000_000))))
                    .hasMessageContaining("134217728 bytes, or 6000000 values");
        }
    }

    @Test
    void stuckClientsBlockNobodyAndTheOldestMakesRoom() throws Exception {
        SocketChannel oldest = send("");
        send("{\"command\":\"stats\"}\n".repeat(3000)); // Far more replies than a socket holds.
        for (int i = 0; i < ControlServer.MAX_CLIENTS; i++) {
            send("{\"command\":");
        }

        try (var client = ControlClient.connect(runDir)) {
            client.commit(Edits.addRoute("1", "a", 1));
        }

        assertThat(dataplane.routes).containsOnlyKeys(Destination.cna(1));
        assertThat(oldest.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }

    @Test
    void concurrentCommitsAreAllKept() throws Exception {
        List<Future<?>> results = new ArrayList<>();
        try (var threads = Executors.newFixedThreadPool(8)) {
            for (int cna = 1; cna <= 40; cna++) {
                String line =
                        "{\"command\":\"commit\",\"edits\":[{\"op\":\"route add\",\"target\":%d,\"ports\":[\"a\"]}]}"
                                .formatted(cna);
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
            assertThatThrownBy(() -> client.commit(Edits.addRoute("1", "a", 1)))
                    .hasMessageStartingWith("cannot write the journal")
                    .extracting(failure -> ((CommandException) failure).syndrome())
                    .isEqualTo(Syndrome.JOURNAL_FAILED);
        }
        assertThat(dataplane.routes).isEmpty();
    }

    @Test
    void theClientReadsEveryCounter() throws Exception {
        try (var client = ControlClient.connect(runDir)) {
            assertThat(client.stats()).isEqualTo(new FakeDataplane().stats());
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

    @Test
    void theClientWaitsLongerForWorkOnAWholeConfig() throws Exception {
        try (var _ = ControlServer.bind(directory);
                var client = ControlClient.connect(directory, Duration.ofMillis(100))) {
            assertThatThrownBy(() -> client.call(Request.CONFIG_RELOAD, Map.of()))
                    .hasMessageContaining("silent for 1 s");
        }
    }
}
