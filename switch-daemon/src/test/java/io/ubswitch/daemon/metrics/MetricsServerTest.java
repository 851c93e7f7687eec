package io.ubswitch.daemon.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.FakeDataplane;
import io.ubswitch.daemon.FreePort;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsServerTest {
    private final FakeDataplane dataplane = new FakeDataplane();
    private HostPort address;
    private MetricsServer server;

    @BeforeEach
    void start() throws IOException {
        address = new HostPort("127.0.0.1", FreePort.tcp());
        server = MetricsServer.start(address);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Socket send(String text) throws IOException {
        var socket = new Socket(address.host(), address.port());
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    private String request(String line) throws IOException {
        try (Socket socket = send(line + " HTTP/1.0\r\n\r\n")) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private int status(String line) throws IOException {
        return Integer.parseInt(request(line).split(" ")[1]);
    }

    @Test
    void isHealthyAtOnceAndReadyOnlyWhileForwarding() throws Exception {
        assertThat(status("GET /healthz")).isEqualTo(200);
        assertThat(status("GET /readyz")).isEqualTo(503);
        assertThat(status("GET /metrics")).isEqualTo(503);

        server.ready("sw", dataplane, () -> 15);
        assertThat(status("GET /readyz")).isEqualTo(200);
        assertThat(status("HEAD /readyz")).isEqualTo(200);
        assertThat(status("HEAD /metrics")).isEqualTo(200);
        assertThat(status("POST /metrics")).isEqualTo(405);
        assertThat(status("GET /readyzz")).isEqualTo(404);

        dataplane.close();
        assertThat(status("GET /readyz")).isEqualTo(503);
    }

    @Test
    void exportsEveryCounterWithThePortNameEscaped() throws Exception {
        server.ready("sw", dataplane, () -> 15);

        assertThat(request("GET /metrics").replace("port=\"a\\\"\\\\b\",", "PORT"))
                .contains("ubswitch_build_info{switch=\"sw\",", "process_resident_memory_bytes")
                .contains(
                        """
                        ubswitch_port_up{PORT} 1.0
                        ubswitch_port_rx_frames_total{PORT} 2.0
                        ubswitch_port_rx_bytes_total{PORT} 3.0
                        ubswitch_port_tx_frames_total{PORT} 4.0
                        ubswitch_port_tx_bytes_total{PORT} 5.0
                        ubswitch_port_local_frames_total{PORT} 6.0
                        ubswitch_dropped_frames_total{PORTreason="no_route",} 7.0
                        ubswitch_port_socket_drops_total{PORT} 8.0
                        ubswitch_port_refused_datagrams_total{PORTreason="stranger",} 9.0
                        ubswitch_port_retransmits_total{PORT} 10.0
                        ubswitch_port_link_ups_total{PORT} 11.0
                        ubswitch_port_marked_frames_total{PORT} 12.0
                        ubswitch_port_queued_bytes{PORT} 13.0
                        ubswitch_forwarding_allocated_bytes_total 14.0
                        ubswitch_routes 15.0
                        """
                                .split("\n"));
    }

    @Test
    void theManualListsEveryMetric() throws Exception {
        String manual =
                Files.readString(Path.of(System.getProperty("ubswitch.home"), "docs/metrics.md"));
        List<String> names =
                new SwitchCollector("sw", dataplane, () -> 0)
                        .collect().stream()
                                .map(family -> "`" + family.samples.getFirst().name + "`")
                                .toList();

        assertThat(manual).contains(names);
    }

    @Test
    void aStuckScraperDelaysNoOther() throws Exception {
        try (Socket stuck = send("GET /healthz HTT")) {
            assertThat(status("GET /healthz")).isEqualTo(200);

            stuck.getOutputStream().write("P/1.0\r\n\r\n".getBytes(UTF_8));
            assertThat(stuck.getInputStream()).asString(UTF_8).endsWith("ok\n");
        }
    }

    @Test
    void aBusyAddressIsNamed() {
        assertThatThrownBy(() -> MetricsServer.start(address))
                .hasMessageStartingWith("cannot serve metrics on " + address);
    }
}
