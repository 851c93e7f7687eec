package io.ubswitch.deploy;

import static io.ubswitch.deploy.Namespace.status;
import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a real daemon makes of its device's troubles. */
class TunDeviceTest {
    private static final String[] UNPRIVILEGED = {
        "setpriv", "--bounding-set=-all", "--inh-caps=-all"
    };

    private static final String SETTINGS =
            """
            ports:
              - {name: host, type: tun, device: ub0, addresses: 10.1.0.1/24}
            """;

    private Lab lab;
    private Namespace namespace;

    @BeforeAll
    static void needsRoot() throws Exception {
        Namespace.assumeAvailable("ping", "setpriv");
    }

    @BeforeEach
    void open() throws IOException {
        lab = Lab.open();
        namespace = new Namespace(lab);
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void thePortFollowsItsDeviceAndRestsWhenThatIsGone() throws IOException {
        LabSwitch daemon = namespace.startSwitch("sw", SETTINGS);
        assertThat(namespace.run("ip address show ub0")).contains("mtu 10136", "10.1.0.1/24");

        namespace.run("ip link set ub0 mtu 20000; ! ping -c 1 -W 0.1 -s 10109 10.1.0.2");
        await().atMost(PATIENCE).until(() -> status(daemon, "host").drops().get("too_large") == 1);

        namespace.run("ip link set ub0 down");
        daemon.process().awaitText("port host is down: its device is down");
        awaitRest(daemon);
        namespace.run("ip link set ub0 up");
        daemon.process().awaitText("port host is up");
        awaitRest(daemon);
        namespace.run("ip link delete ub0");
        daemon.process().awaitText("port host is down: its device was deleted");
        awaitRest(daemon);

        assertThat(status(daemon, "host").up()).isFalse();
        Namespace.awaitBalance(daemon);
        assertThat(daemon.process().stop()).isZero();
    }

    @Test
    void aPersistentDeviceNeedsNoPrivilegeAndKeepsItsSettings() throws IOException {
        assertThatThrownBy(() -> namespace.startSwitch("sw", SETTINGS, UNPRIVILEGED))
                .hasMessageContainingAll("port host", "CAP_NET_ADMIN", "ip tuntap add dev ub0");
        namespace.run(
                """
                ip tuntap add dev ub0 mode tun user 0
                ip address add 10.1.0.1/24 dev ub0
                ip link set ub0 mtu 4000 up
                """);
        String withRoute = SETTINGS + "routes: [{to: 10.1.0.2, via: host}]";

        LabSwitch daemon = namespace.startSwitch("sw", withRoute, UNPRIVILEGED);

        namespace.run("! ping -c 1 -W 0.1 10.1.0.2");
        await().atMost(PATIENCE).until(() -> status(daemon, "host").txFrames() == 1);
        assertThat(daemon.process().stop()).isZero();
        assertThat(namespace.run("ip address show ub0")).contains("mtu 4000", "10.1.0.1/24");
    }

    @Test
    void aHostWithoutTunIsToldWhatToDo() {
        String[] hidingTun = {
            "unshare", "--mount", "sh", "-c", "mount -t tmpfs none /dev/net && exec \"$@\"", "sh"
        };

        assertThatThrownBy(() -> namespace.startSwitch("sw", SETTINGS, hidingTun))
                .hasMessageContainingAll("port host: cannot open /dev/net/tun", "modprobe tun");
    }

    /** A thread that spins is always found running or runnable. */
    private static void awaitRest(LabSwitch daemon) throws IOException {
        Path status;
        try (Stream<Path> threads =
                Files.list(Path.of("/proc/" + daemon.process().pid(), "task"))) {
            status =
                    threads.map(thread -> thread.resolve("status"))
                            .filter(file -> read(file).contains("forwarding-0"))
                            .findAny()
                            .orElseThrow();
        }
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(5))
                .during(Duration.ofMillis(50))
                .until(() -> read(status).contains("(sleeping)"));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException _) {
            return "a thread that has ended";
        }
    }
}
