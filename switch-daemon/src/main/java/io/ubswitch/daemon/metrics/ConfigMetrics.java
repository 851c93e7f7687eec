package io.ubswitch.daemon.metrics;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import io.ubswitch.config.AdminState;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.DaemonListener;
import io.ubswitch.daemon.Version;
import io.ubswitch.daemon.journal.Commit;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** The metrics of the running config and its commits. None of them waits for a commit. */
public final class ConfigMetrics implements DaemonListener {
    private final Supplier<SwitchConfig> settings;
    private final IntSupplier routeCount;
    private final AtomicLong commits = new AtomicLong();

    public ConfigMetrics(Supplier<SwitchConfig> settings, IntSupplier routeCount) {
        this.settings = settings;
        this.routeCount = routeCount;
    }

    @Override
    public void committed(Commit commit, SwitchConfig next) {
        commits.incrementAndGet();
    }

    List<MetricFamilySamples> collect() {
        SwitchConfig config = settings.get();
        return List.of(
                new GaugeMetricFamily(
                                "ubswitch_build_info",
                                "Always 1; the labels describe the daemon.",
                                List.of("switch", "version", "java_version"))
                        .addMetric(
                                List.of(
                                        config.name(),
                                        Version.number(),
                                        Runtime.version().toString()),
                                1),
                new GaugeMetricFamily(
                        "ubswitch_routes", "Route entries in force.", routeCount.getAsInt()),
                new CounterMetricFamily(
                        "ubswitch_commits_total", "Changes of the config.", commits.doubleValue()),
                Series.of(config.ports(), "port", PortConfig::name)
                        .gauge(
                                "ubswitch_port_enabled",
                                "0 if the config has the port drained or disabled.",
                                port -> port.admin() == AdminState.UP ? 1 : 0));
    }
}
