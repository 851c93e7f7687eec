package io.ubswitch.deploy.promises;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.FabricKeys;
import io.ubswitch.config.ManagerConfig;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.GivenRoute;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.Operation;
import io.ubswitch.lab.plan.PacketFault;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The samples stand for files that users have written: never change them. */
class StoredFormatsTest {
    private static final Path SAMPLES = Listing.DIRECTORY.resolve("samples");

    @TempDir Path directory;

    @Test
    void aConfigOfVersion1() throws Exception {
        assertThat(ConfigWriter.toYaml(ConfigReader.read(SAMPLES.resolve("config-1.yaml"))))
                .isEqualTo(
                        """
                        name: sw1
                        cna: 0x000100
                        run-dir: /run/sample
                        state-dir: /var/lib/sample
                        metrics: 127.0.0.1:9479
                        cpus: [1, 2]
                        queue-timeout: 2s
                        fabric-manager: {routing: up-down}
                        ports:
                          - name: a
                            type: udp
                            listen: 127.0.0.1:9000
                            peer: 127.0.0.1:9001
                            lanes: 4
                            npi: [7/low]
                            rate: 1gbit
                            faults: {layer: frame, loss: "1%", seed: 1}
                          - name: b
                            type: raw
                            admin: drained
                            listen: "[::1]:9002"
                            peer: "[::1]:9003"
                            queue-limit: 1MiB
                          - name: c
                            type: aeron
                            stream: 5
                          - name: d
                            type: tun
                            device: ub0
                            addresses: [10.1.0.1/24]
                        routes:
                          - to: 0x000200/16
                            via: [a, c]
                            cost: 2
                            weight: 3
                          - to: 10.1.0.0/24
                            via: [d]
                            cost: 1
                          - to: default
                            via: [b]
                            cost: 1
                        """);
    }

    @Test
    void aManagersFileOfVersion1() throws Exception {
        ManagerConfig manager = FabricKeys.readManager(SAMPLES.resolve("manager-1.yaml"));

        assertThat(manager.engine()).isEqualTo("fat-tree");
        assertThat(manager.sweep()).isEqualTo(Duration.ofSeconds(5));
        assertThat(manager.admitsAll()).isFalse();
        assertThat(manager.nodes())
                .singleElement()
                .asString()
                .containsSubsequence("[store]", "[514]", "upi=", "7");
    }

    @Test
    void aLabOfVersion1() throws Exception {
        Plan plan = Plans.read(SAMPLES.resolve("lab-1.yaml").toString(), Overrides.NONE);

        assertThat(plan.nodes())
                .extracting(Node::name, Node::isHost)
                .containsExactly(tuple("a", true), tuple("b", true), tuple("s", false));
        assertThat(plan.cables())
                .containsExactly(
                        new Cable(new Port(0, 0), new Port(2, 0), 10_000_000_000L, 50),
                        new Cable(new Port(1, 0), new Port(2, 1), 25_000_000_000L, 1000));
        assertThat(plan.routes())
                .contains(
                        new GivenRoute(new Port(2, 0), 0, 1), new GivenRoute(new Port(2, 1), 1, 2));
        assertThat(plan.settings().get(Settings.LANES)).isEqualTo(4);
        assertThat(plan.tasks())
                .extracting(
                        Task::source,
                        Task::destination,
                        Task::bytes,
                        Task::operation,
                        Task::priority)
                .containsExactly(tuple(0, 1, 4096L, Operation.READ, 2));
        assertThat(plan.events())
                .containsExactly(
                        new LinkEvent(
                                1_000_000, new Port(1, 0), LinkEvent.Kind.SLOW, 1_000_000_000));
        assertThat(plan.faults()).extracting(PacketFault::task).containsExactly(0);
    }

    @Test
    void aNewerVersionIsTheOnlyFaultThatIsReported() throws IOException {
        Path file = Files.writeString(directory.resolve("f.yaml"), "novelty: 1\nVersion: 2\n");
        String message =
                file
                        + ":2: version: '2' is not known here; this ubswitch reads only version 1,"
                        + " so use a newer one";

        assertThatThrownBy(() -> ConfigReader.read(file)).hasMessage(message);
        assertThatThrownBy(() -> FabricKeys.readManager(file)).hasMessage(message);
        assertThatThrownBy(() -> Plans.read(file.toString(), Overrides.NONE)).hasMessage(message);
    }
}
