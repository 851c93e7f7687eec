package io.ubswitch.perf.soak;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.lab.report.Units;
import io.ubswitch.perf.soak.load.Violation;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * The result of a soak, and its forms as text and JSON.
 *
 * @param logs the last lines of each process, if a check failed
 */
record Outcome(
        Settings settings,
        Tally tally,
        Vitals vitals,
        long elapsedNs,
        boolean isInterrupted,
        Map<String, List<String>> logs) {
    private static final int VERSION = 1;
    private static final int PRINTED_FINDINGS = 10;

    boolean hasPassed() {
        return status().equals("passed");
    }

    String status() {
        return !tally.findings().isEmpty() ? "failed" : isInterrupted ? "interrupted" : "passed";
    }

    static String clock(long ns) {
        Duration time = Duration.ofNanos(ns);
        return String.format(
                Locale.ROOT,
                "%d:%02d:%02d",
                time.toHours(),
                time.toMinutesPart(),
                time.toSecondsPart());
    }

    /** The headline figures, by name. */
    Map<String, String> figures() {
        long operations = Tally.sum(tally.operations());
        Map<String, String> figures = new LinkedHashMap<>();
        figures.put("Result", status());
        figures.put("Seed", Long.toString(settings.seed()));
        figures.put("Time", clock(elapsedNs));
        figures.put("Operations", Units.COUNT.of((double) operations));
        figures.put(
                "A second",
                Units.COUNT.of(
                        Math.rint((double) operations * 1e9 / (double) Math.max(1, elapsedNs))));
        figures.put("Verified", Units.BYTES.of((double) tally.verifiedBytes()));
        if (!tally.portTypes().isEmpty()) {
            figures.put("Port types", String.join(", ", tally.portTypes()));
        }
        figures.put("Faults", Integer.toString(tally.injections().size()));
        figures.put("Failed requests", Long.toString(Tally.sum(tally.failures())));
        figures.put(
                "Latency, p99",
                Units.TIME.of((double) tally.latencyUs().getValueAtPercentile(99) * 1000));
        figures.put(
                "Growth",
                vitals.verdict() == Series.Verdict.TOO_SHORT
                        ? "too short to tell"
                        : vitals.verdict().label());
        return figures;
    }

    void print(PrintWriter out) {
        figures().forEach((name, value) -> out.printf("%-16s %s%n", name, value));
        List<Tally.Finding> findings = tally.findings();
        findings.stream()
                .limit(PRINTED_FINDINGS)
                .forEach(
                        finding ->
                                out.printf(
                                        "violation at %s, %s: %s%n",
                                        clock(finding.atNs()),
                                        finding.violation().check().label(),
                                        finding.violation().detail()));
        if (findings.size() > PRINTED_FINDINGS) {
            out.printf("and %d more%n", findings.size() - PRINTED_FINDINGS);
        }
    }

    String json() {
        Histogram latency = tally.latencyUs();
        Map<String, Object> json =
                Json.object(
                        "version", VERSION,
                        "status", status(),
                        "seed", settings.seed(),
                        "chaos", settings.isChaos(),
                        "duration_ns", elapsedNs,
                        "rounds", tally.round(),
                        "port_types", tally.portTypes(),
                        "operations", Tally.sum(tally.operations()),
                        "operations_by_kind", tally.operations(),
                        "verified_bytes", tally.verifiedBytes(),
                        "failures", tally.failures(),
                        "latency_us",
                                Json.object(
                                        "p50",
                                        latency.getValueAtPercentile(50),
                                        "p99",
                                        latency.getValueAtPercentile(99),
                                        "p999",
                                        latency.getValueAtPercentile(99.9),
                                        "max",
                                        latency.getMaxValue()),
                        "violations", tally.findings().stream().map(Outcome::json).toList(),
                        "faults", tally.injections().stream().map(Outcome::json).toList(),
                        "growth", vitals.verdict().label(),
                        "gauges", vitals.all().stream().map(Outcome::json).toList(),
                        "timeline", tally.stretches().stream().map(Outcome::json).toList(),
                        "logs", logs);
        return new String(Json.toBytes(json), StandardCharsets.UTF_8);
    }

    private static Map<String, Object> json(Tally.Finding finding) {
        Violation violation = finding.violation();
        return Json.object(
                "at_ns",
                finding.atNs(),
                "round",
                finding.round(),
                "check",
                violation.check().label(),
                "detail",
                violation.detail());
    }

    private static Map<String, Object> json(Tally.Injection fault) {
        return Json.object(
                "at_ns",
                fault.atNs(),
                "length_ns",
                fault.lengthNs(),
                "kind",
                fault.kind(),
                "detail",
                fault.detail());
    }

    private static Map<String, Object> json(Tally.Stretch stretch) {
        return Json.object(
                "end_ns",
                stretch.endNs(),
                "operations",
                stretch.operations(),
                "p99_ns",
                stretch.p99Ns());
    }

    private static Map<String, Object> json(Series series) {
        Series.Trend trend = series.trend();
        return Json.object(
                "process", series.process(),
                "gauge", series.gauge().label(),
                "verdict", trend.verdict().label(),
                "from", trend.from(),
                "to", trend.to(),
                "samples",
                        series.samples().stream()
                                .map(
                                        sample ->
                                                Json.object(
                                                        "at_ns",
                                                        sample.atNs(),
                                                        "life",
                                                        sample.life(),
                                                        "value",
                                                        sample.value()))
                                .toList());
    }
}
