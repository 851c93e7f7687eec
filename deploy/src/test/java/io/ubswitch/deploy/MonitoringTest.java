package io.ubswitch.deploy;

import static io.ubswitch.deploy.Prometheus.FILES;
import static io.ubswitch.deploy.Prometheus.promtool;
import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.cli.Main;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.daemon.Daemon;
import io.ubswitch.daemon.pipeline.Pipeline;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.Program;
import io.ubswitch.lab.TwoHosts;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The files of deploy/monitoring and the daemon's metrics, as Prometheus and its tool see them. */
class MonitoringTest {
    @TempDir Path directory;

    @Test
    void promtoolPassesTheConfigAndTheRulesAndATestOfEachRule() throws Exception {
        assertThat(promtool("", "check", "config", "prometheus.yml")).contains("SUCCESS");
        assertThat(promtool("", "check", "rules", "alerts.yml")).contains("SUCCESS");
        assertThat(promtool("", "test", "rules", "alerts.test.yml")).contains("SUCCESS");
        assertThat(alertsIn("alerts.test.yml")).isNotEmpty().isEqualTo(alertsIn("alerts.yml"));
    }

    @Test
    void promtoolPassesTheDaemonsMetrics() throws Exception {
        Prometheus.assumeInstalled("promtool");
        try (Lab lab = Lab.open()) {
            String page = lab.onFreePorts(this::scrapeANewDaemon);

            assertThat(page)
                    .contains("ubswitch_lane_rx_frames_total{", "ubswitch_transit_seconds_sum");
            assertThat(promtool(page, "check", "metrics")).isEmpty();
        }
    }

    @Test
    @Tag("long")
    void everyQueryOfTheDashboardAndTheRulesReturnsData() throws Exception {
        Prometheus.assumeInstalled("prometheus");
        try (Lab lab = Lab.open()) {
            FreePorts free = lab.onFreePorts(ports -> startServers(lab, ports));
            var prometheus = new Prometheus(free.address("prometheus"));
            TwoHosts hosts = TwoHosts.switched(free);
            try (Context a = open(hosts.a());
                    Context b = open(hosts.b())) {
                Responder.serve(b);
                failOneWrite(a, b.cna());
                Traffic traffic = new Traffic(a, b.cna()).start();
                traffic.awaitPasses(2);

                List<String> queries = dashboardQueries();
                assertThat(queries).hasSizeGreaterThan(30);
                prometheus.rules().forEach(rule -> queries.addAll(measuresOf(rule)));
                for (String query : queries) {
                    await(query)
                            .atMost(PATIENCE)
                            .until(
                                    () ->
                                            prometheus.query(query).stream()
                                                    .anyMatch(Double::isFinite));
                }
                await().atMost(PATIENCE)
                        .until(
                                () ->
                                        prometheus
                                                        .query(
                                                                "sum(rate(ubswitch_lane_tx_bytes_total[30s]))"
                                                                    + " > 0")
                                                        .size()
                                                == 1);
                assertThat(prometheus.rules())
                        .hasSameSizeAs(alertsIn("alerts.yml"))
                        .allMatch(rule -> rule.get("health").asString().equals("ok"));
                String endpoints = Prometheus.get(free.address("export"), "/metrics");
                assertThat(promtool(endpoints, "check", "metrics")).isEmpty();
                traffic.finish();
            }
        }
    }

    private String scrapeANewDaemon(FreePorts free) throws IOException {
        Path file = directory.resolve("sw.yaml");
        Files.writeString(file, "name: sw\nrun-dir: run\nstate-dir: state\n" + settings(free));
        try (var _ = Daemon.start(ConfigReader.read(file), Pipeline::start)) {
            return Prometheus.get(free.address("metrics"), "/metrics");
        } catch (ConfigException e) {
            throw new AssertionError(e);
        }
    }

    private static String settings(FreePorts free) {
        return "metrics: %s\n%s"
                .formatted(
                        free.address("metrics"),
                        TwoHosts.switched(free).switchSettings(PortType.UDP));
    }

    private FreePorts startServers(Lab lab, FreePorts free) throws IOException {
        HostPort export = free.address("export");
        lab.startSwitch("sw", settings(free));
        lab.start(
                        "export",
                        new Program("ubswitch", Main.class.getName()),
                        List.of(
                                "endpoint",
                                "export",
                                "--listen=" + export,
                                "--inspect-dir=" + directory))
                .awaitText("/metrics");
        Prometheus.start(lab, free.address("prometheus"), free.address("metrics"), export);
        return free;
    }

    private Context open(Host host) throws IOException {
        return host.context()
                .peerTimeout(PATIENCE)
                .congestionControl(CongestionControl::none)
                .inspectableIn(directory)
                .open();
    }

    private static void failOneWrite(Context context, int peer) throws Exception {
        var remote = context.importSegment(peer, Responder.NAME, Responder.TOKEN + 1, PATIENCE);
        Segment local = context.register(Arena.ofAuto().allocate(8));
        Jfc completions = context.createJfc();
        context.jetty(completions).create().postWrite(1, local, 0, remote, 0, 8);
        assertThat(completions.await(new Completion(), PATIENCE)).isTrue();
    }

    /** The panels' queries and the variables', filled in as Grafana does with "All" chosen. */
    private static List<String> dashboardQueries() {
        JsonNode dashboard = JsonMapper.shared().readTree(FILES.resolve("dashboard.json"));
        List<String> queries = new ArrayList<>(dashboard.findValuesAsString("expr"));
        for (String variable : dashboard.get("templating").findValuesAsString("query")) {
            if (variable.startsWith("label_values")) {
                queries.add(
                        variable.replaceAll(
                                "label_values\\((.*), (\\w+)\\)", "count by ($2) ($1)"));
            }
        }
        queries.replaceAll(
                query ->
                        query.replace("$__rate_interval", "30s")
                                .replaceAll("\\$(instance|port)", ".+"));
        return queries;
    }

    /** A healthy fabric fires no alert, so each comparison is made to give 0 or 1 instead. */
    private static List<String> measuresOf(JsonNode rule) {
        return List.of(
                rule.get("query").asString().replaceAll(" (==|>|<) ", " $1 bool ").split(" or "));
    }

    private static List<String> alertsIn(String file) throws IOException {
        return Pattern.compile("Ubswitch[A-Z]\\w+")
                .matcher(Files.readString(FILES.resolve(file)))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }
}
