package io.ubswitch.daemon.systemd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.daemon.FreePort;
import io.ubswitch.daemon.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.openhft.affinity.Affinity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real daemon, with the environment that its unit gives it. */
@Tag("long")
class NotifyingDaemonTest {
    private static final int SIGHUP = 1;
    private static final int PTRACE_DETACH = 17;
    private static final int PTRACE_SEIZE = 0x4206;
    private static final int PTRACE_INTERRUPT = 0x4207;
    private static final int WAIT_FOR_ANY_THREAD = 0x4000_0000;
    private static final long WATCHDOG_MS = 4000;

    @TempDir Path directory;
    private Manager manager;
    private Process daemon;
    private Path config;

    @BeforeEach
    void start() throws IOException {
        Path socket = directory.resolve("notify");
        manager = new Manager(socket.toString());
        List<Integer> cpus = Affinity.getAffinity().stream().limit(2).boxed().toList();
        config = Files.writeString(directory.resolve("sw.yaml"), "name: sw\ncpus: " + cpus + "\n");
        String home = System.getProperty("ubswitch.home");
        var builder =
                new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "@" + home + "/bin/lib/common.args",
                        "@" + home + "/bin/lib/ubswitchd.args",
                        "-Djava.io.tmpdir=" + directory,
                        "-Djava.class.path=" + System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "--config=" + config);
        builder.environment()
                .putAll(
                        Map.of(
                                "NOTIFY_SOCKET", socket.toString(),
                                "WATCHDOG_USEC", WATCHDOG_MS + "000",
                                "RUNTIME_DIRECTORY", directory + "/run/ubswitch/one",
                                "STATE_DIRECTORY", directory + "/lib/ubswitch/one"));
        daemon = builder.redirectError(directory.resolve("log").toFile()).start();
        assertThat(manager.next()).isEqualTo("READY=1\nSTATUS=switch sw has 0 ports");
    }

    @AfterEach
    void stop() throws InterruptedException {
        daemon.destroyForcibly().waitFor();
        manager.close();
    }

    @Test
    void isReadyReloadsAndStops() throws Exception {
        assertThat(directory.resolve("run/ubswitch/one/control.sock")).exists();
        assertThat(directory.resolve("lib/ubswitch/one/journal")).isDirectory();

        String port = "ports: [{name: a, type: raw, listen: %d, peer: %d}]";
        Files.writeString(
                config, Files.readString(config) + port.formatted(FreePort.udp(), FreePort.udp()));
        assertThat(reload()).isEqualTo("READY=1\nSTATUS=switch sw has 1 port");

        Files.writeString(config, "name: [");
        assertThat(reload()).isEqualTo("READY=1\nSTATUS=switch sw has 1 port");

        daemon.destroy();
        assertThat(daemon.waitFor()).isZero();
        assertThat(manager.waiting().getLast()).startsWith("STOPPING=1\n");
    }

    @Test
    void anyOneStuckForwardingThreadStopsTheFeeding() throws Exception {
        List<Long> threads = forwardingThreads();
        assertThat(threads).isNotEmpty();
        for (long thread : threads) {
            awaitFreshFeed();

            // Stopped as by a debugger, while the process's other threads run on.
            assumeTrue(Libc.call("ptrace", PTRACE_SEIZE, thread, 0, 0) == 0, "ptrace is refused");
            try {
                Libc.call("ptrace", PTRACE_INTERRUPT, thread, 0, 0);
                Libc.call("waitpid", thread, 0, WAIT_FOR_ANY_THREAD, 0);
                assertThat(manager.nextNews()).contains("no progress");
                Thread.sleep(WATCHDOG_MS);
                assertThat(manager.waiting()).isEmpty();
            } finally {
                Libc.call("ptrace", PTRACE_DETACH, thread, 0, 0);
            }

            assertThat(manager.next()).isEqualTo("STATUS=switch sw has 0 ports");
        }
        awaitFreshFeed();
    }

    /** A thread stopped outside its sleep would hold up the whole JVM at its next safepoint. */
    private void awaitFreshFeed() throws InterruptedException {
        manager.waiting();
        assertThat(manager.next()).isEqualTo(Manager.FED);
        Thread.sleep(WATCHDOG_MS / 10);
    }

    /** Returns the message that ends the reload. */
    private String reload() {
        Libc.call("kill", daemon.pid(), SIGHUP, 0, 0);
        assertThat(nextOfState()).startsWith("RELOADING=1\n");
        return nextOfState();
    }

    private String nextOfState() {
        String message = manager.nextNews();
        return message.startsWith("STATUS=") ? nextOfState() : message;
    }

    private List<Long> forwardingThreads() throws IOException {
        List<Long> threads = new ArrayList<>();
        try (Stream<Path> tasks = Files.list(Path.of("/proc/" + daemon.pid() + "/task"))) {
            for (Path task : tasks.toList()) {
                if (Files.readString(task.resolve("comm")).startsWith("forward")) {
                    threads.add(Long.parseLong(task.getFileName().toString()));
                }
            }
        }
        return threads;
    }
}
