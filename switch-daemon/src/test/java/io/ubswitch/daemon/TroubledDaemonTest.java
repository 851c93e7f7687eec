package io.ubswitch.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.Daemons.Run;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.status.PortStatus;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real daemon beside stuck clients, a rival, a damaged journal and a port that was taken. */
@Tag("long")
class TroubledDaemonTest {
    @RegisterExtension final Daemons daemons = new Daemons();
    @TempDir Path directory;
    private Path config;
    private Run run;

    @BeforeEach
    void start() throws IOException {
        String text =
                "{name: sw, run-dir: run, state-dir: state, ports: [{name: a, type: raw, listen:"
                        + " %d, peer: 9}]}";
        config = Files.writeString(directory.resolve("sw.yaml"), text.formatted(FreePort.udp()));
        run = daemons.launch(config).ready();
    }

    private ControlClient connect() throws IOException {
        return ControlClient.connect(directory.resolve("run"));
    }

    private long commit(Edit... edits) throws IOException {
        try (ControlClient client = connect()) {
            return client.commit(List.of(edits)).number("commit");
        }
    }

    private static Edit route(int cna) {
        return new Edit.AddRoute(Integer.toString(cna), List.of("a"));
    }

    @Test
    void stuckClientsBlockNeitherOthersNorCommitsNorTheStop() throws Exception {
        commit(
                IntStream.range(100, 20_000)
                        .mapToObj(TroubledDaemonTest::route)
                        .toArray(Edit[]::new));
        List<String> habits =
                List.of(
                        "",
                        "{\"command\":\"commit\",\"edits\":[",
                        "{\"command\":\"config show\"}\n",
                        "{\"command\":\"config diff\"}\n",
                        "{\"command\":\"config rollback\",\"to\":1,\"dry_run\":true}\n");
        var address = UnixDomainSocketAddress.of(directory.resolve("run/control.sock"));
        List<SocketChannel> stuck = new ArrayList<>();
        try {
            for (int round = 1; round <= 30; round++) {
                for (String habit : habits) {
                    stuck.add(SocketChannel.open(address));
                    stuck.getLast().write(UTF_8.encode(habit));
                }
                assertThat(commit(route(round))).isEqualTo(2 + round);
            }
            assertThat(run.terminate()).isZero();
        } finally {
            for (SocketChannel channel : stuck) {
                channel.close();
            }
        }
    }

    @Test
    void aSecondDaemonOfTheSameFileIsRefusedWhileCommitsGoOn() throws Exception {
        Run second = daemons.launch(config);
        int count = 0;
        while (second.process().isAlive()) {
            count++;
            assertThat(commit(route(count))).isEqualTo(1 + count);
        }
        second.assertRefused("(pid " + run.process().pid() + ")", "DIRECTORY_IN_USE");
        run.process().destroyForcibly().waitFor();

        daemons.launch(config).logs("destinations " + count + ",");
    }

    @ParameterizedTest(name = "at byte {0}")
    @ValueSource(ints = {0, 8, 120})
    void aDamagedJournalIsNamedInPlainWordsAndLeftAlone(int offset) throws Exception {
        run.terminate();
        Path journal = directory.resolve("state/journal");
        try (var queue = new RandomAccessFile(journal.resolve("1/19700101F.cq4").toFile(), "rw")) {
            queue.seek(offset);
            queue.writeBytes("garbage".repeat(100));
        }
        Map<Path, Long> before = DirectoryContents.of(journal);

        Run refused = daemons.launch(config);

        refused.assertRefused("is damaged", "move it away", "JOURNAL_UNUSABLE");
        assertThat(refused.log()).hasLineCount(2);
        assertThat(DirectoryContents.of(journal)).isEqualTo(before);
    }

    @Test
    void aStoredPortThatCannotBeOpenedCanBeDroppedAndBroughtBack() throws Exception {
        int listen = FreePort.udp();
        commit(
                new Edit.AddPort(
                        "x", Map.of("listen", Integer.toString(listen), "peer", "9"), false),
                new Edit.AddRoute("1", List.of("a", "x")));
        run.terminate();

        try (var _ = new DatagramSocket(listen, InetAddress.getLoopbackAddress())) {
            daemons.launch(config).assertRefused("port x: ", "--drop-port 'x'");
            daemons.launch(
                            directory,
                            List.of(),
                            Main.class,
                            "--config",
                            config.toString(),
                            "--drop-port",
                            "x")
                    .ready()
                    .logs("~ route 0x000001 via a,x cost 1 -> via a cost 1");
        }
        try (ControlClient client = connect()) {
            client.call(Request.CONFIG_ROLLBACK, Map.of());
            assertThat(client.ports()).map(PortStatus::name).containsExactly("a", "x");
        }
    }
}
