package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two real daemons, joined by the links x and y, with a transfer across them. All is sealed. */
class TwoSwitchesTest {
    private static final String KEY = "a key of more than thirty-two characters".replace(' ', '-');
    private static final String CONFIG =
            """
            ports:
              - {name: host, listen: %s, peer: %s, key-file: %s}
              - {name: x, listen: %s, peer: %s, key-file: %3$s, mtu: 1500, credits: shared}
              - {name: y, listen: %s, peer: %s, key-file: %3$s, mtu: 1500}
            routes:
              - {to: %d, via: host}
              - {to: default, via: [x, y]}
            """;

    private Lab lab;
    private Path keyFile;
    private FreePorts addresses;
    private List<LabSwitch> switches;

    @BeforeEach
    void start() throws IOException {
        lab = Lab.open();
        keyFile = Files.writeString(lab.directory().resolve("link.key"), KEY + "\r\n");
        switches =
                lab.onFreePorts(
                        free -> {
                            addresses = free;
                            return List.of(startSwitch(1, 2), startSwitch(2, 1));
                        });
        await().atMost(PATIENCE).until(() -> port(0, "x").up() && port(0, "y").up());
    }

    @AfterEach
    void stop() {
        lab.close();
    }

    @Test
    void aTransferOutlastsEitherLinkBeingPulledAndFaultsAtBothLayers() throws Exception {
        try (Context initiator = host(1).keyFile(keyFile).open();
                Context target = host(2).keyFile(keyFile).open()) {
            Responder.serve(target);
            Traffic traffic = new Traffic(initiator, 2).start();
            for (String link : List.of("x", "y")) {
                inject(link, "layer:datagram,loss:100%");
                traffic.awaitPasses(2);
                inject(link, "");
                await().atMost(PATIENCE).until(() -> isInUse(0, link) && isInUse(1, link));
            }
            inject("x", "layer:datagram,loss:2%,corrupt:2%");
            inject("y", "layer:datagram,loss:2%,corrupt:2%");
            inject("host", "corrupt:0.2%,duplicate:1%");
            await().atMost(PATIENCE)
                    .until(() -> port(1, "host").injectedFaults().get("corrupt") > 0);
            traffic.finish();

            assertThat(port(0, "x").link().orElseThrow().datagramBytes()).isEqualTo(1472);
            assertThat(port(1, "host").link().orElseThrow().neighbour())
                    .isEqualTo("endpoint 0x000002");
        }
    }

    @Test
    void aHostWithAnotherKeyIsCountedAndTheKeyIsNeverShown() throws Exception {
        Path wrong = Files.writeString(lab.directory().resolve("wrong.key"), KEY + "!");
        try (var _ = host(1).keyFile(wrong).open();
                var daemon = ControlClient.connect(switches.getFirst().runDir())) {
            await().atMost(PATIENCE)
                    .until(() -> port(0, "host").refusedDatagrams().get("wrong_key") > 10);
            String advice = "port host cannot come up: the peer's key differs";
            await().atMost(PATIENCE)
                    .until(() -> switches.getFirst().process().errors().contains(advice));

            assertThat(port(0, "host").linkUps()).isZero();
            assertThat(
                            daemon.call(Request.CONFIG_SHOW, Map.of())
                                    + switches.getFirst().process().errors())
                    .contains("link.key")
                    .containsOnlyOnce(advice)
                    .doesNotContain(KEY);
        }
    }

    private LabSwitch startSwitch(int own, int other) throws IOException {
        return lab.startSwitch(
                "sw" + own,
                CONFIG.formatted(
                        addresses.address("port" + own),
                        addresses.address("host" + own),
                        keyFile,
                        addresses.address("x" + own),
                        addresses.address("x" + other),
                        addresses.address("y" + own),
                        addresses.address("y" + other),
                        own));
    }

    private ContextBuilder host(int cna) {
        return new Host(
                        "host",
                        cna,
                        addresses.address("host" + cna),
                        addresses.address("port" + cna))
                .context()
                .peerTimeout(PATIENCE);
    }

    private void inject(String port, String faults) throws IOException {
        for (LabSwitch each : switches) {
            try (var daemon = ControlClient.connect(each.runDir())) {
                daemon.commit(
                        List.of(
                                new Edit.SetPort(
                                        port, Map.of("faults", faults), List.of(), false)));
            }
        }
    }

    private boolean isInUse(int index, String name) throws IOException {
        return port(index, name).link().filter(link -> !link.isQuiet()).isPresent();
    }

    private PortStatus port(int index, String name) throws IOException {
        return switches.get(index).ports().stream()
                .filter(port -> port.name().equals(name))
                .findAny()
                .orElseThrow();
    }
}
