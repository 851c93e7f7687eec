package io.ubswitch.perf.soak;

import io.ubswitch.fabric.picture.Markup;
import io.ubswitch.lab.report.Chart;
import io.ubswitch.lab.report.Report;
import io.ubswitch.lab.report.Units;
import io.ubswitch.perf.soak.load.Check;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** A soak as one HTML page, which has no script and loads nothing. */
final class Page {
    private static final List<String> COLOURS =
            List.of(
                    "#2563eb", "#ea580c", "#16a34a", "#9333ea", "#0891b2", "#be123c", "#57534e",
                    "#ca8a04");
    private static final int MOST_POINTS = 400;
    private static final int MOST_FAULTS = 1000;

    private final Outcome outcome;
    private final Tally tally;
    private final Markup page;

    private Page(Outcome outcome) throws IOException {
        this.outcome = outcome;
        tally = outcome.tally();
        page = Report.head("Soak: " + outcome.status());
    }

    static String of(Outcome outcome) throws IOException {
        var page = new Page(outcome);
        page.addSummary();
        page.addChecks();
        page.addCharts();
        page.addTables();
        return page.page.toString();
    }

    private void addSummary() {
        Settings settings = outcome.settings();
        page.add(
                "<h1>Soak%s</h1><p class='note'>%s Rounds: %d.<dl class='figures'>",
                settings.isChaos() ? " with chaos" : "",
                settings.hosts().isEmpty()
                        ? "Three switches, three hosts and a fabric manager."
                        : settings.hosts().size() + " hosts on a fabric that was running.",
                tally.round());
        outcome.figures()
                .forEach(
                        (name, value) ->
                                page.add(
                                        "<div><dt>%s<dd class='%s'>%s</div>",
                                        name, value.equals("failed") ? "failed" : "", value));
        page.add("</dl>");
    }

    private void addChecks() {
        page.add("<h2>Checks</h2><table>");
        for (Check check : Check.values()) {
            long count =
                    tally.findings().stream()
                            .filter(finding -> finding.violation().check() == check)
                            .count();
            page.add(
                    "<tr><td>%s<td>%s<td class='%s'>%s",
                    check.label(),
                    check.promise(),
                    count > 0 ? "failed" : "",
                    count > 0 ? "violated" : unviolated(check));
        }
        page.add("</table>");
        for (Tally.Finding finding : tally.findings()) {
            page.add(
                    "<p><span class='failed'>%s, %s:</span> %s",
                    Outcome.clock(finding.atNs()),
                    finding.violation().check().label(),
                    finding.violation().detail());
        }
    }

    private String unviolated(Check check) {
        if (check == Check.FRAMES && !outcome.settings().hosts().isEmpty()) {
            return "not checked";
        } else if (check == Check.GROWTH
                && outcome.vitals().verdict() == Series.Verdict.TOO_SHORT) {
            return "too short to tell";
        }
        return outcome.hasPassed() ? "held" : "held until the run ended";
    }

    private void addCharts() {
        page.add("<div class='charts'>");
        List<Tally.Stretch> stretches = tally.stretches();
        if (!stretches.isEmpty()) {
            double seconds = (double) stretches.getFirst().endNs() / 1e9;
            addTimeline(
                    "Operations a second",
                    Units.COUNT,
                    stretch -> Math.round((double) stretch.operations() / seconds));
            addTimeline("99th percentile of latency", Units.TIME, Tally.Stretch::p99Ns);
        }
        for (Gauge gauge : Gauge.values()) {
            List<Series> lines =
                    outcome.vitals().all().stream()
                            .filter(series -> series.gauge() == gauge)
                            .toList();
            if (!lines.isEmpty()) {
                addGauge(gauge, lines);
            }
        }
        page.add("</div>");
    }

    private void addTimeline(String title, Units units, ToLongFunction<Tally.Stretch> value) {
        List<Tally.Stretch> stretches = tally.stretches();
        var chart = new Chart(title, outcome.elapsedNs());
        double top =
                chart.addScale(
                        (double) stretches.stream().mapToLong(value).max().orElseThrow(), units);
        chart.addSteps(
                stretches.stream().mapToLong(Tally.Stretch::endNs).toArray(),
                stretches.stream()
                        .mapToDouble(stretch -> (double) value.applyAsLong(stretch) / top)
                        .toArray(),
                COLOURS.getFirst());
        var legend = new Markup().add("It includes the rests at the end of each round");
        for (Tally.Injection fault : listedFaults()) {
            chart.addBar(
                    0,
                    30,
                    fault.atNs(),
                    Math.min(outcome.elapsedNs(), fault.atNs() + fault.lengthNs()),
                    COLOURS.get(1),
                    fault.kind() + " " + fault.detail());
        }
        if (outcome.settings().isChaos()) {
            legend.add("%s faults", Report.swatch(COLOURS.get(1)));
        }
        addChart(title, legend, chart);
    }

    private void addGauge(Gauge gauge, List<Series> lines) {
        var chart = new Chart(gauge.title, outcome.elapsedNs());
        long highest =
                lines.stream()
                        .flatMap(series -> series.samples().stream())
                        .mapToLong(Series.Sample::value)
                        .max()
                        .orElseThrow();
        double top = chart.addScale((double) highest, gauge.units);
        var legend = new Markup();
        for (int i = 0; i < lines.size(); i++) {
            List<Series.Sample> all = lines.get(i).samples();
            int step = Math.ceilDiv(all.size(), MOST_POINTS);
            List<Series.Sample> drawn =
                    IntStream.range(0, all.size())
                            .filter(n -> (all.size() - 1 - n) % step == 0)
                            .mapToObj(all::get)
                            .toList();
            String colour = COLOURS.get(i % COLOURS.size());
            chart.addLine(
                    drawn.stream().mapToLong(Series.Sample::atNs).toArray(),
                    drawn.stream().mapToDouble(sample -> (double) sample.value() / top).toArray(),
                    colour);
            legend.add(
                    "<span style='white-space:nowrap'>%s%s</span>",
                    Report.swatch(colour), lines.get(i).process());
        }
        addChart(gauge.title, legend, chart);
    }

    private void addChart(String title, Markup legend, Chart chart) {
        page.add(
                "<section><h2>%s</h2><p class='note'>%s</p>%s</section>",
                title, legend, chart.finish());
    }

    private void addTables() {
        addGrowth();
        page.add("<div class='charts'>");
        addCounts("Operations that succeeded", tally.operations());
        addCounts("Requests that failed", tally.failures());
        page.add("</div>");
        if (!tally.injections().isEmpty()) {
            page.add(
                    "<h2>Faults</h2><div"
                            + " class='scrolls'><table><tr><th>At<th>For<th>Kind<th>Where");
            listedFaults()
                    .forEach(
                            fault ->
                                    page.add(
                                            "<tr><td>%s<td>%s<td>%s<td>%s",
                                            Outcome.clock(fault.atNs()),
                                            Units.TIME.of((double) fault.lengthNs()),
                                            fault.kind(),
                                            fault.detail()));
            page.add("</table></div>");
        }
        outcome.logs()
                .forEach(
                        (name, lines) -> {
                            page.add("<h2>Log of %s</h2>", name);
                            lines.forEach(line -> page.add("<p class='note'>%s", line));
                        });
    }

    private void addGrowth() {
        page.add(
                "<h2>Growth after warm-up</h2><div"
                    + " class='scrolls'><table><tr><th>Gauge<th>Process<th>From<th>To<th>Verdict");
        for (Series series : outcome.vitals().all()) {
            Series.Trend trend = series.trend();
            Units units = series.gauge().units;
            page.add(
                    "<tr><td>%s<td>%s<td>%s<td>%s<td class='%s'>%s",
                    series.gauge().label(),
                    series.process(),
                    units.of((double) trend.from()),
                    units.of((double) trend.to()),
                    trend.verdict() == Series.Verdict.GROWS ? "failed" : "",
                    trend.verdict().label().replace('_', ' '));
        }
        page.add("</table></div>");
    }

    private void addCounts(String title, Map<String, Long> counts) {
        if (!counts.isEmpty()) {
            page.add("<section><h2>%s</h2><table>", title);
            counts.forEach((name, count) -> page.add("<tr><td>%s<td>%,d", name, count));
            page.add("</table></section>");
        }
    }

    /** The latest, which are the likeliest to explain a failure. */
    private List<Tally.Injection> listedFaults() {
        List<Tally.Injection> all = tally.injections();
        return all.subList(Math.max(0, all.size() - MOST_FAULTS), all.size());
    }
}
