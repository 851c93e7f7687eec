package io.ubswitch.daemon.systemd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.SwitchConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceNotifierTest {
    private static final String READY = "READY=1\nSTATUS=switch né has 0 ports";

    private final String abstractName = "@ubswitch-test-" + UUID.randomUUID();

    @TempDir Path directory;

    @ParameterizedTest(name = "abstract: {0}")
    @ValueSource(booleans = {false, true})
    void reportsEachStepOfADaemonsLife(boolean isAbstract) throws Exception {
        String name = isAbstract ? abstractName : directory.resolve("notify").toString();
        try (var manager = new Manager(name);
                var notifier = notifier(name)) {
            notifier.ready();
            notifier.reloading();
            notifier.reloaded();
            notifier.stopping();
            notifier.reloaded();

            assertThat(manager.next()).isEqualTo(READY);
            assertThat(manager.next()).matches("RELOADING=1\nMONOTONIC_USEC=[0-9]+");
            assertThat(manager.next()).isEqualTo(READY);
            assertThat(manager.next()).startsWith("STOPPING=1\nSTATUS=");
            assertThat(manager.waiting()).isEmpty();
        }
    }

    @Test
    void feedsTheWatchdogOnlyWhileForwardingMakesProgress() throws Exception {
        var makesProgress = new AtomicBoolean(true);
        var refusals = new Semaphore(0);
        var environment = Map.of("NOTIFY_SOCKET", abstractName, "WATCHDOG_USEC", "20000");
        try (var manager = new Manager(abstractName);
                var notifier =
                        ServiceNotifier.of(
                                        environment,
                                        config(),
                                        _ -> {
                                            boolean answers = makesProgress.get();
                                            refusals.release(answers ? 0 : 1);
                                            return answers;
                                        })
                                .orElseThrow()) {
            notifier.ready();
            assertThat(manager.next()).isEqualTo(READY);
            assertThat(manager.next()).isEqualTo(Manager.FED);

            makesProgress.set(false);
            assertThat(manager.nextNews()).contains("STATUS=", "no progress");
            refusals.acquire(10);
            makesProgress.set(true);

            assertThat(manager.next()).isEqualTo("STATUS=switch né has 0 ports");
            assertThat(manager.next()).isEqualTo(Manager.FED);
            notifier.stopping();
            assertThat(manager.nextNews()).startsWith("STOPPING=1");
        }
    }

    @Test
    void aManagerThatDoesNotReadHoldsNothingUp() throws Exception {
        try (var manager = new Manager(abstractName);
                var notifier = notifier(abstractName)) {
            for (int reloads = 0; reloads < 5000; reloads++) {
                notifier.reloaded();
            }
            notifier.stopping();

            int delivered = 0;
            while (!manager.waiting().stream().anyMatch(text -> text.startsWith("STOPPING"))) {
                assertThat(++delivered).isLessThan(60_000);
                Thread.sleep(1);
            }
        }
    }

    @Test
    void takesOnlyAWatchdogThatIsMeantForThisProcess() {
        String pid = String.valueOf(ProcessHandle.current().pid());

        assertThat(Watchdog.timeout(Map.of("WATCHDOG_USEC", "30000000", "WATCHDOG_PID", pid)))
                .contains(Duration.ofSeconds(30));
        assertThat(Watchdog.timeout(Map.of("WATCHDOG_USEC", "30000000", "WATCHDOG_PID", pid + 0)))
                .isEmpty();
        assertThat(Watchdog.timeout(Map.of("WATCHDOG_USEC", "0"))).isEmpty();
        assertThat(Watchdog.timeout(Map.of("WATCHDOG_USEC", "soon"))).isEmpty();
    }

    @Test
    void saysWhyASocketCannotBeWritten() throws Exception {
        assertThat(ServiceNotifier.of(Map.of(), config(), _ -> true)).isEmpty();
        assertThatIOException()
                .isThrownBy(() -> NotifySocket.named(directory + "/missing").send("READY=1"))
                .withMessage("No such file or directory");
        for (String name : new String[] {"relative", "@", "@" + "x".repeat(108)}) {
            assertThatIOException()
                    .isThrownBy(() -> NotifySocket.named(name))
                    .withMessageContaining("neither a path nor an abstract name");
        }
    }

    private ServiceNotifier notifier(String socket) throws Exception {
        return ServiceNotifier.of(Map.of("NOTIFY_SOCKET", socket), config(), _ -> true)
                .orElseThrow();
    }

    private SwitchConfig config() throws Exception {
        return ConfigReader.read(Files.writeString(directory.resolve("sw.yaml"), "name: né"));
    }
}
