package io.ubswitch.daemon;

import static io.ubswitch.daemon.Daemons.SOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.config.Destination;
import io.ubswitch.daemon.Daemons.Run;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.NoDaemonException;
import io.ubswitch.daemon.control.Request;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The daemon as a real process, with real ports and signals. */
class DaemonProcessTest {
    @RegisterExtension final Daemons daemons = new Daemons();
    @TempDir Path directory;

    /** Runs the daemon, and breaks another thread when standard input ends. */
    static final class Saboteur {
        public static void main(String[] args) {
            Thread.ofPlatform().name("victim").start(Saboteur::fail);
            Main.main(args);
        }

        private static void fail() {
            throw new IllegalStateException("a broken invariant after " + IO.readln());
        }
    }

    private Run launch(Class<?> main, String... args) throws IOException {
        return daemons.launch(directory, List.of(), main, args);
    }

    private String config(String runDir, String stateDir, int listen, String more)
            throws IOException {
        String text =
                """
                name: sw
                run-dir: %s
                state-dir: %s
                ports: [{name: a, type: raw, listen: %d, peer: 9}]
                """
                        .formatted(runDir, stateDir, listen);
        return Files.writeString(Files.createTempFile(directory, "sw", ".yaml"), text + more)
                .toString();
    }

    private Run start(String runDir, String stateDir, String more) throws IOException {
        return launch(Main.class, "--config", config(runDir, stateDir, FreePort.udp(), more));
    }

    private Run start(String more) throws IOException {
        return start("run", "state", more);
    }

    private ControlClient connect() throws IOException {
        return ControlClient.connect(directory.resolve("run"));
    }

    private List<String> routes() throws IOException {
        try (ControlClient client = connect()) {
            return client.call(Request.ROUTE_LIST, Map.of()).objects("routes").stream()
                    .map(route -> route.text("to") + " cost " + route.number("cost"))
                    .toList();
        }
    }

    @Test
    void stopsCleanlyAndRestartsWithItsCommitsAndTheEditedFile() throws Exception {
        Run first = start("routes: [{to: 1, via: a}]").ready();
        try (ControlClient client = connect()) {
            client.commit(Edits.addRoute("2", "a", 5));
            client.commit(Edits.addRoute("3", "a", 5));
        }
        assertThat(first.terminate()).isZero();
        assertThat(directory.resolve("run/control.sock")).doesNotExist();

        Run second = start("routes: [{to: 3, via: a}, {to: 4, via: a}]").ready();

        assertThat(routes())
                .containsExactly("0x000002 cost 5", "0x000003 cost 1", "0x000004 cost 1");
        assertThat(second.log()).containsPattern("WARN route 0x000003 .* the file wins");
    }

    @Test
    void sighupReloadsEvenUnderNohupAndTheLogLevelFollows() throws Exception {
        Path file = Path.of(config("run", "state", FreePort.udp(), ""));
        String original = Files.readString(file);
        Run run = daemons.launch(file, "nohup").ready();

        Files.writeString(file, original + "routes: [{to: 1, via: a}]");
        run.hangUp().logs("commit 2 by SIGHUP: reload");
        Files.writeString(file, original + "log-level: warn\nroutes: [{to: 2, via: a}]");
        run.hangUp();
        SOON.until(() -> routes().equals(List.of("0x000002 cost 1")));
        Files.writeString(file, original + "cna: 0");
        run.hangUp().logs(".yaml:5: cna: '0' means unassigned");

        assertThat(routes()).containsExactly("0x000002 cost 1");
        assertThat(run.log())
                .contains("the running config stays in force")
                .doesNotContain("commit 3");
    }

    @Test
    void killedDuringAStreamOfCommitsItKeepsEveryAcknowledgedOne() throws Exception {
        List<String> acknowledged = new ArrayList<>();
        Run run = start("").ready();
        for (int round = 1; round <= 3; round++) {
            Process victim = run.process();
            long delayMs = 70L * round;
            try (ControlClient client = connect()) {
                addNext(client, acknowledged);
                CompletableFuture.delayedExecutor(delayMs, TimeUnit.MILLISECONDS)
                        .execute(victim::destroyForcibly);
                assertThatThrownBy(
                                () -> {
                                    while (true) {
                                        addNext(client, acknowledged);
                                    }
                                })
                        .hasMessageContaining("may or may not");
            }
            victim.waitFor();
            assertThatThrownBy(this::connect).isInstanceOf(NoDaemonException.class);

            run = start("").ready();

            assertThat(routes())
                    .containsAll(acknowledged)
                    .hasSizeLessThanOrEqualTo(acknowledged.size() + 1);
        }
    }

    private static void addNext(ControlClient client, List<String> acknowledged)
            throws IOException {
        String to = Destination.cna(acknowledged.size()).toString();
        client.commit(Edits.addRoute(to, "a", 1));
        acknowledged.add(to + " cost 1");
    }

    @Test
    void aSecondDaemonIsRefusedWithoutHarmToTheFirst() throws Exception {
        String pid = "(pid " + start("routes: [{to: 1, via: a}]").ready().process().pid() + ")";

        start("run", "other", "")
                .assertRefused("run-dir " + directory.resolve("run"), "in use", pid);
        start("other", "state", "")
                .assertRefused("state-dir " + directory.resolve("state"), "in use", pid);

        assertThat(routes()).containsExactly("0x000001 cost 1");
    }

    @Test
    void aStartThatFailsSaysWhyAndStoresNothing() throws Exception {
        start("routes: [{to: 1, via: a}]").ready().terminate();
        Path journal = directory.resolve("state/journal");
        Map<Path, Long> before = DirectoryContents.of(journal);

        try (var udp = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                var tcp = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            launch(Main.class, "--config", config("run", "state", udp.getLocalPort(), ""))
                    .assertRefused("127.0.0.1:" + udp.getLocalPort());
            start("metrics: " + tcp.getLocalPort())
                    .assertRefused("metrics on 127.0.0.1:" + tcp.getLocalPort());
        }
        start("cpus: [4000]").assertRefused("CPU 4000");
        start("cna: 0x1000000").assertRefused(".yaml:5: cna: '0x1000000'");
        start("state/state-dir.lock", "state", "")
                .assertRefused("cannot use run-dir", "in the way");

        assertThat(DirectoryContents.of(journal)).isEqualTo(before);
    }

    @Test
    void aSignalDuringTheStartIsACleanExit() throws Exception {
        Run run = start("");
        SOON.until(() -> Files.exists(directory.resolve("run")));

        assertThat(run.terminate()).isZero();
        assertThat(run.log()).doesNotContain("internal error");
    }

    @Test
    void anUncaughtExceptionStopsTheWholeProcess() throws Exception {
        Run run =
                launch(Saboteur.class, "--config", config("run", "state", FreePort.udp(), ""))
                        .ready();

        run.process().getOutputStream().close();

        assertThat(run.process().waitFor()).isEqualTo(1);
        assertThat(run.log()).contains("internal error in thread victim", "a broken invariant");
    }

    @Test
    void helpIsNoErrorButAMissingConfigIs() throws Exception {
        Run help = launch(Main.class, "--help");

        assertThat(help.process().waitFor()).isZero();
        assertThat(help.log()).contains("--config", "--version");
        assertThat(launch(Main.class).process().waitFor()).isEqualTo(2);
    }
}
