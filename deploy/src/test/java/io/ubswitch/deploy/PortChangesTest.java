package io.ubswitch.deploy;

import static io.ubswitch.deploy.Namespace.status;
import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Commands that change the ports whose media only one port can hold at a time. */
@Tag("long")
class PortChangesTest {
    private Lab lab;

    @BeforeEach
    void open() throws IOException {
        lab = Lab.open();
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void aDeviceComesChangesAndGoesWithItsPort() throws Exception {
        Namespace.assumeAvailable("ping");
        var namespace = new Namespace(lab);
        LabSwitch daemon = namespace.startSwitch("sw", "");

        run(daemon, 0, "port add t --type uboe --device ub0 --addresses 10.1.0.1/24");
        run(daemon, 0, "port set t --type tun --addresses 10.2.0.1/24 --mtu 4000");
        assertThat(namespace.run("ip address show ub0"))
                .contains("mtu 4000", "10.2.0.1/24")
                .doesNotContain("10.1.0.1");
        run(daemon, 0, "route add 10.2.0.2 --via t");
        namespace.run("! ping -c 1 -W 0.1 10.2.0.2");
        await().atMost(PATIENCE).until(() -> status(daemon, "t").txFrames() == 1);

        run(daemon, 0, "port disable t");
        assertThat(namespace.run("ip link")).doesNotContain("ub0");
    }

    @Test
    void anAeronLinkRestartsOnNewTermsAndOutlastsARefusedChannel() throws Exception {
        String directory = lab.directory().resolve("aeron").toString();
        LabSwitch near = lab.startSwitch("near", "");
        LabSwitch far = lab.startSwitch("far", "");
        run(near, 0, "port add x --type aeron --aeron-dir " + directory);
        run(far, 0, "port add x --type aeron --aeron-dir " + directory);
        Namespace.awaitAllUp(near, far);

        assertThat(run(near, 1, "port set x --peer aeron:ipc?mtu=7")).contains("port x");
        assertThat(status(far, "x").up()).isTrue();
        assertThat(status(far, "x").linkUps()).isOne();
        run(near, 0, "port set x --lanes 4");
        await().atMost(PATIENCE).until(() -> status(far, "x").linkUps() == 2);

        run(near, 0, "port del x");
        await().atMost(PATIENCE).until(() -> !status(far, "x").up());
        assertThat(near.ports()).isEmpty();
    }

    @Test
    void aSocketTakesOverTheAddressOfAnAeronPortWhoseDriverRunsOn() throws Exception {
        String directory = lab.directory().resolve("aeron").toString();
        LabSwitch daemon = lab.startSwitch("sw", "");
        run(daemon, 0, "port add keeper --type aeron --aeron-dir " + directory);
        String listen;
        try (var free = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            listen = Integer.toString(free.getLocalPort());
        }
        var raw = Map.of("type", "raw", "listen", listen, "peer", "9");
        var aeron = Map.of("type", "aeron", "aeron-dir", directory);

        try (var client = ControlClient.connect(daemon.runDir())) {
            for (int round = 0; round < 10; round++) {
                for (var keys : List.of(raw, aeron)) {
                    var outcome = client.commit(List.of(new Edit.AddPort("x", keys, true)));
                    assertThat(outcome.texts("notes")).isEmpty();
                }
            }
        }
    }

    /** Returns what the command wrote to standard error. */
    private String run(LabSwitch daemon, int exitStatus, String arguments) throws Exception {
        String line = "ubswitch --run-dir " + daemon.runDir() + " " + arguments;
        try (var command = new LabCommand(lab.directory(), line)) {
            assertThat(command.finish()).as(command.err()).isEqualTo(exitStatus);
            return command.err();
        }
    }
}
