package io.ubswitch.daemon.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.HostPort;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.FakeDataplane;
import io.ubswitch.daemon.FreePort;
import io.ubswitch.daemon.journal.Commit;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsServerTest {
    private final FakeDataplane dataplane = new FakeDataplane();
    private ConfigMetrics config;
    private HostPort address;
    private MetricsServer server;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        Path file =
                Files.writeString(
                        directory.resolve("sw.yaml"),
                        "name: sw\nports: [{name: p, listen: 1, peer: 2, admin: disabled}]\n");
        SwitchConfig settings = ConfigReader.read(file);
        config = new ConfigMetrics(() -> settings, () -> 15, () -> true);
        config.committed(new Commit(1, Instant.EPOCH, "u", "edit", "", 0, List.of()), settings);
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

        server.ready(config, dataplane);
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
        server.ready(config, dataplane);

        assertThat(request("GET /metrics").replace("port=\"a\\\"\\\\b\",", "PORT"))
                .contains("ubswitch_build_info{switch=\"sw\",", "process_resident_memory_bytes")
                .doesNotContain("credit_cells{PORTvl=\"4\"")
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
                        ubswitch_commits_total 1.0
                        ubswitch_commit_unconfirmed 1.0
                        ubswitch_unconfirmed_rollbacks_total 0.0
                        ubswitch_reload_failed 0.0
                        ubswitch_port_enabled{port="p",} 0.0
                        ubswitch_lane_rx_frames_total{PORTvl="3",} 20.0
                        ubswitch_lane_rx_bytes_total{PORTvl="3",} 21.0
                        ubswitch_lane_tx_frames_total{PORTvl="3",} 22.0
                        ubswitch_lane_tx_bytes_total{PORTvl="3",} 23.0
                        ubswitch_lane_marked_frames_total{PORTvl="3",} 24.0
                        ubswitch_lane_dropped_frames_total{PORTvl="3",reason="queue_full",} 25.0
                        ubswitch_lane_stalled_seconds_total{PORTvl="3",} 0.026
                        ubswitch_lane_queued_bytes{PORTvl="3",} 27.0
                        ubswitch_lane_credit_cells{PORTvl="3",} 28.0
                        ubswitch_pipeline_busy_seconds_total{thread="1",} 1.5
                        ubswitch_pipeline_cycles_total{thread="1",} 29.0
                        ubswitch_pipeline_longest_cycle_seconds{thread="1",} 0.03
                        ubswitch_transit_seconds_bucket{le="0.000005",} 2.0
                        ubswitch_transit_seconds_bucket{le="1",} 306.0
                        ubswitch_transit_seconds_bucket{le="+Inf",} 342.0
                        ubswitch_transit_seconds_count 342.0
                        ubswitch_transit_seconds_sum 0.5
                        """
                                .split("\n"));
    }

    @Test
    void theManualListsExactlyTheMetricsAndTheirLabels() throws Exception {
        Map<String, String> documented = new TreeMap<>();
        for (String line :
                Files.readAllLines(
                        Path.of(System.getProperty("ubswitch.home"), "docs/metrics.md"))) {
            if (line.startsWith("| `ubswitch_") && !line.contains("ubswitch_endpoint_")) {
                String[] cells = line.replace("`", "").split("\\|");
                for (String name : cells[1].split(",")) {
                    documented.put(name.strip(), cells[2].strip());
                }
            }
        }
        Map<String, String> exposed = new TreeMap<>();
        for (var family : new SwitchCollector(config, dataplane).collect()) {
            var sample = family.samples.getFirst();
            exposed.put(sample.name.replace("_bucket", ""), String.join(", ", sample.labelNames));
        }

        assertThat(documented).isEqualTo(exposed);
    }

    @Test
    void scrapersThatDoNotReadAreCutOffWhenTheyHoldTooMuch() throws Exception {
        String help = "x".repeat(12 << 20);
        server.ready(
                new Collector() {
                    @Override
                    public List<MetricFamilySamples> collect() {
                        return List.of(new GaugeMetricFamily("large", help, 1));
                    }
                },
                () -> true);
        try (Socket first = beginScrape();
                Socket second = beginScrape()) {
            assertThat(status("GET /healthz")).isEqualTo(200);
            assertThat(request("GET /metrics").length()).isGreaterThan(help.length());

            assertThat(first.getInputStream().readAllBytes().length).isLessThan(help.length());
            assertThat(second.getInputStream().readAllBytes().length).isGreaterThan(help.length());
        }
    }

    private Socket beginScrape() throws IOException {
        Socket socket = send("GET /metrics HTTP/1.0\r\n\r\n");
        assertThat(socket.getInputStream().read()).isEqualTo('H');
        return socket;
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
