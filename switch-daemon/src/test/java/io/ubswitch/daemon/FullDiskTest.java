package io.ubswitch.daemon;

import static io.ubswitch.daemon.Daemons.SOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.Daemons.Run;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.recorder.Event;
import io.ubswitch.daemon.recorder.Playback;
import io.ubswitch.daemon.recorder.RecorderFiles;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.io.OutputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * A daemon whose state-dir and temporary files are on a small tmpfs, in a mount namespace that ends
 * with the test.
 */
@Tag("long")
class FullDiskTest {
    /** CFG 7 from 0x000101 to 0x000202. */
    private static final byte[] FRAME =
            HexFormat.of()
                    .parseHex(
                            "0067802D00010100020280025A320200000001000002000000090000000061C96B7B");

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @RegisterExtension final Daemons daemons = new Daemons();
    @TempDir Path directory;
    private final DatagramSocket peer = new DatagramSocket(0, LOOPBACK);
    private final int listen = FreePort.udp();
    private Process namespace;
    private Path filler;

    FullDiskTest() throws IOException {}

    @BeforeEach
    void mountASmallDisk() throws IOException {
        Path disk = Files.createDirectory(directory.resolve("disk"));
        String script =
                "exec unshare -m sh -c 'mount -t tmpfs -o size=16m tmpfs \"$0\" && echo ok && exec"
                        + " cat' \"$0\"";
        namespace = daemons.start(new ProcessBuilder("sh", "-c", script, disk.toString()));
        assumeTrue(
                "ok".equals(namespace.inputReader().readLine()), "needs root, unshare and mount");
        filler = Path.of("/proc/" + namespace.pid() + "/root" + disk.resolve("filler"));
        peer.setSoTimeout(30_000);
        Files.writeString(
                directory.resolve("sw.yaml"),
                """
                name: sw
                run-dir: run
                state-dir: disk
                ports: [{name: a, type: raw, listen: %d, peer: %d}]
                routes: [{to: 0x202, via: a}]
                """
                        .formatted(listen, peer.getLocalPort()));
    }

    @AfterEach
    void closePeer() {
        peer.close();
    }

    @Test
    void forwardsRefusesCommitsAndRecovers() throws Exception {
        Run run = start();
        add("1");
        fill();
        assertRefusesCommitsButForwards();
        Files.delete(filler);
        add("3");

        fill();
        run.process().destroyForcibly().waitFor();
        run = start().logs("changes are refused until that is mended");
        assertThat(routes()).containsExactly("0x000001", "0x000003", "0x000202");
        assertRefusesCommitsButForwards();
        Files.delete(filler);
        add("4");
        assertThat(run.terminate()).isZero();
        assertThat(run.log()).doesNotContain("\tat ");

        start();
        assertThat(routes()).containsExactly("0x000001", "0x000003", "0x000004", "0x000202");
    }

    @Test
    void aFirstStartNeedsNoRoom() throws Exception {
        fill();
        start();
        assertRefusesCommitsButForwards();
        Files.delete(filler);
        add("1");
    }

    @Test
    void aCommitThatIsNotConfirmedIsUndoneEvenSo() throws Exception {
        Run run = start();
        try (ControlClient client = connect()) {
            var arguments =
                    ControlClient.editsAsArguments(
                            List.of(new Edit.DeleteRoute("0x202", List.of(), false)));
            arguments.put("confirm_within", "5s");
            client.call(Request.COMMIT, arguments);
        }
        fill();

        SOON.until(() -> routes().contains("0x000202"));
        assertRefusesCommitsButForwards();
        assertThat(run.log()).contains("the rollback is made all the same");
        run.process().destroyForcibly().waitFor();
        start();
        assertThat(routes()).containsExactly("0x000202");
    }

    @Test
    void theFlightRecorderPausesAndLosesNothingThatItCanHold() throws Exception {
        Run run = start();
        var files = new RecorderFiles(filler.getParent());
        var playback = new Playback(files, _ -> true, Assertions::fail);
        SOON.ignoreExceptions().until(() -> !playback.last(1).isEmpty());
        fill();

        for (int length = 1; length <= 3; length++) {
            peer.send(new DatagramPacket(FRAME, length, LOOPBACK, listen));
        }
        run.logs("is paused: the disk has under 4 MiB free");
        assertRefusesCommitsButForwards();
        Files.delete(filler);

        run.logs("recording resumed");
        assertThat(run.terminate()).isZero();
        assertThat(run.log()).containsOnlyOnce("is paused");
        assertThat(playback.last(5))
                .extracting(Event::kind)
                .containsExactly("drop", "drop", "drop", "recorder", "daemon");
    }

    private Run start() throws IOException {
        return daemons.launch(
                        directory.resolve("sw.yaml"),
                        "nsenter",
                        "-m",
                        "-t",
                        Long.toString(namespace.pid()),
                        "env",
                        "JDK_JAVA_OPTIONS=-Djava.io.tmpdir=" + directory.resolve("disk"))
                .ready();
    }

    private void fill() throws IOException {
        try (OutputStream out = Files.newOutputStream(filler)) {
            assertThatThrownBy(() -> out.write(new byte[17 << 20])).isInstanceOf(IOException.class);
        }
    }

    private void assertRefusesCommitsButForwards() throws IOException {
        assertThatThrownBy(() -> add("2"))
                .hasMessageContaining("the disk is full")
                .extracting(failure -> ((CommandException) failure).syndrome())
                .isEqualTo(Syndrome.JOURNAL_FAILED);
        assertThat(routes()).doesNotContain("0x000002");

        var answer = new DatagramPacket(new byte[FRAME.length], FRAME.length);
        peer.send(new DatagramPacket(FRAME, FRAME.length, LOOPBACK, listen));
        peer.receive(answer);
        assertThat(answer.getData()).isEqualTo(FRAME);
    }

    private ControlClient connect() throws IOException {
        return ControlClient.connect(directory.resolve("run"));
    }

    private void add(String to) throws IOException {
        try (ControlClient client = connect()) {
            client.commit(Edits.addRoute(to, "a", 1));
        }
    }

    private List<String> routes() throws IOException {
        try (ControlClient client = connect()) {
            return client.call(Request.ROUTE_LIST, Map.of()).objects("routes").stream()
                    .map(route -> route.text("to"))
                    .toList();
        }
    }
}
