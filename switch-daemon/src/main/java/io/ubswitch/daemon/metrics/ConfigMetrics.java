package io.ubswitch.daemon.metrics;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import io.ubswitch.config.AdminState;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.commit.Commits;
import io.ubswitch.daemon.commit.DaemonListener;
import io.ubswitch.daemon.journal.Commit;
import io.ubswitch.daemon.status.Version;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** The metrics of the running config and its commits. None of them waits for a commit. */
public final class ConfigMetrics implements DaemonListener {
    private final Supplier<SwitchConfig> settings;
    private final IntSupplier routeCount;
    private final BooleanSupplier isOnTrial;
    private final AtomicLong commits = new AtomicLong();
    private final AtomicLong undoneTrials = new AtomicLong();
    private volatile boolean isReloadFailing;
    private volatile boolean hasReloadFailed;

    public ConfigMetrics(
            Supplier<SwitchConfig> settings, IntSupplier routeCount, BooleanSupplier isOnTrial) {
        this.settings = settings;
        this.routeCount = routeCount;
        this.isOnTrial = isOnTrial;
    }

    @Override
    public void committed(Commit commit, SwitchConfig next) {
        commits.incrementAndGet();
        if (Commits.undoesATrial(commit)) {
            undoneTrials.incrementAndGet();
        }
    }

    @Override
    public void reloadFailed(String reason) {
        isReloadFailing = true;
    }

    @Override
    public void reloaded() {
        hasReloadFailed = isReloadFailing;
        isReloadFailing = false;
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
                new GaugeMetricFamily(
                        "ubswitch_commit_unconfirmed",
                        "1 while a commit waits for confirmation.",
                        isOnTrial.getAsBoolean() ? 1 : 0),
                new CounterMetricFamily(
                        "ubswitch_unconfirmed_rollbacks_total",
                        "Times that commits were undone because nobody confirmed them.",
                        undoneTrials.doubleValue()),
                new GaugeMetricFamily(
                        "ubswitch_reload_failed",
                        "1 if the last reload of the config file failed.",
                        hasReloadFailed ? 1 : 0),
                Series.of(config.ports(), "port", PortConfig::name)
                        .gauge(
                                "ubswitch_port_enabled",
                                "0 if the config has the port drained or disabled.",
                                port -> port.admin() == AdminState.UP ? 1 : 0));
    }
}
