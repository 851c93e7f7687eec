package io.ubswitch.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.status.PortStatus;
import java.io.IOException;
import java.net.DatagramSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LabTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void startsRestartsAndRemovesASwitch() throws IOException {
        LabSwitch running;
        Path directory;
        try (var lab = Lab.open()) {
            directory = lab.directory();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
                    .isEqualTo("rwx------");
            running = lab.onFreePorts(ports -> startSwitch(lab, TwoHosts.switched(ports)));
            assertThat(running.ports()).extracting(PortStatus::name).containsExactly("a", "b");

            Child first = running.process();
            running.restart();
            assertThat(first.awaitExit(PATIENCE)).isZero();
            try (var client = ControlClient.connect(running.runDir())) {
                client.commit(List.of(new Edit.DeleteRoute("0x000202", List.of(), false)));
            }
            lab.checkChildren();
        }
        assertThat(running.process().isAlive()).isFalse();
        assertThat(directory).doesNotExist();
    }

    @Test
    void reportsWhyASwitchDidNotStartAndDoesNotTryAgain() throws IOException {
        List<HostPort> tried = new ArrayList<>();
        try (var lab = Lab.open()) {
            Lab.Setup<LabSwitch> wrong =
                    ports -> {
                        tried.add(ports.address("metrics"));
                        return lab.startSwitch("sw", "queue-timeout: soon\n");
                    };
            assertThatIOException()
                    .isThrownBy(() -> lab.onFreePorts(wrong))
                    .withMessageContainingAll("switch sw ended with status 1", "'soon'");
        }
        assertThat(tried).hasSize(1);
    }

    @Test
    void takesOtherPortsAfterLosingARace() throws IOException {
        List<DatagramSocket> rivals = new ArrayList<>();
        try (var lab = Lab.open()) {
            LabSwitch running =
                    lab.onFreePorts(
                            ports -> {
                                TwoHosts hosts = TwoHosts.switched(ports);
                                if (rivals.isEmpty()) {
                                    rivals.add(new DatagramSocket(ports.socketAddress("port b")));
                                }
                                return startSwitch(lab, hosts);
                            });
            assertThat(running.ports()).hasSize(2);
            assertThat(Files.readString(running.configFile()))
                    .doesNotContain(":" + rivals.getFirst().getLocalPort());
            lab.checkChildren();
        } finally {
            rivals.forEach(DatagramSocket::close);
        }
    }

    @Test
    void noticesAChildThatDies() throws IOException {
        try (var lab = Lab.open()) {
            Child child = startSleeper(lab);
            lab.checkChildren();
            ProcessHandle.of(child.pid()).orElseThrow().destroyForcibly();
            child.awaitExit(PATIENCE);
            assertThatIOException()
                    .isThrownBy(lab::checkChildren)
                    .withMessage("sleeper ended with status 137\n    asleep");
        }
    }

    @ParameterizedTest(name = "SIG{0}")
    @ValueSource(strings = {"TERM", "KILL"})
    void leavesNothingBehindWhenItsProcessIsEnded(String signal) throws IOException {
        try (var lab = Lab.open()) {
            Child owner = lab.start("owner", program(Owner.class), List.of());
            owner.awaitText("\n");
            Path directory = Path.of(owner.output().strip());
            List<ProcessHandle> descendants =
                    ProcessHandle.of(owner.pid()).orElseThrow().descendants().toList();
            assertThat(directory).isDirectory();
            assertThat(descendants).hasSize(2);

            assertThat(signal.equals("KILL") ? owner.kill() : owner.stop()).isGreaterThan(128);

            // A zombie, which only init can remove, has no command.
            await().atMost(PATIENCE)
                    .until(() -> descendants.stream().allMatch(p -> p.info().command().isEmpty()));
            assertThat(directory).doesNotExist();
        }
    }

    private static LabSwitch startSwitch(Lab lab, TwoHosts hosts) throws IOException {
        return lab.startSwitch("sw", hosts.switchSettings(PortType.RAW));
    }

    private static Child startSleeper(Lab lab) throws IOException {
        Child sleeper = lab.start("sleeper", program(Sleeper.class), List.of());
        sleeper.awaitText("asleep");
        return sleeper;
    }

    private static Program program(Class<?> main) {
        return new Program("ubswitch", main.getName());
    }

    static final class Sleeper {
        static void main() throws InterruptedException {
            System.err.println("asleep");
            Thread.sleep(Duration.ofMinutes(2));
        }
    }

    static final class Owner {
        static void main() throws IOException, InterruptedException {
            try (var lab = Lab.open()) {
                startSleeper(lab);
                System.out.println(lab.directory());
                Thread.sleep(Duration.ofMinutes(2));
            }
        }
    }
}
