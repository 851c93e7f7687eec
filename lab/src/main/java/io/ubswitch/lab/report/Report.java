package io.ubswitch.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.fabric.picture.Markup;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Result.Outcome;
import io.ubswitch.lab.run.Result.TaskResult;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A run as one HTML page, which has no script and loads nothing. */
public final class Report {
    private static final int MOST_ERRORS = 10;

    private final Result result;
    private final Plan plan;
    private final Markup page = new Markup();

    private Report(Result result) {
        this.result = result;
        plan = result.plan();
    }

    public static String of(Result result) throws IOException {
        var report = new Report(result);
        report.addHead();
        report.addFigures();
        report.addFailures();
        report.addBody();
        return report.page.toString();
    }

    public static Markup swatch(String colour) {
        return new Markup().add("<span class='swatch' style='background:%s'></span>", colour);
    }

    /** How a page begins, with the style that all reports share. */
    public static Markup head(String title) throws IOException {
        var page = new Markup();
        page.add("<!doctype html><html lang='en'><meta charset='utf-8'><title>%s</title>", title);
        page.add("<meta name='viewport' content='width=device-width'>");
        try (InputStream style =
                Objects.requireNonNull(Report.class.getResourceAsStream("page.css"))) {
            page.add(
                    "<style>"
                            + new String(style.readAllBytes(), UTF_8).replace("%", "%%")
                            + "</style>");
        }
        return page;
    }

    private void addHead() throws IOException {
        page.add("%s", head(plan.name()));
        long hosts = plan.nodes().stream().filter(Node::isHost).count();
        page.add(
                "<h1>%s</h1><p class='note'>A ubswitch lab, run %s. Hosts: %,d. Switches: %,d."
                        + " Links: %,d.",
                plan.name(),
                result.isVirtual() ? "in virtual time" : "live",
                hosts,
                plan.nodes().size() - hosts,
                plan.cables().size());
    }

    private void addFigures() {
        Result.Totals totals = result.totals();
        page.add("<dl class='figures'>");
        addFigure("Tasks done", result.count(Outcome.OK) + " of " + result.tasks().size());
        addFigure("Verified", Units.BYTES.of((double) result.verifiedBytes()));
        addFigure("Time", Units.TIME.of((double) result.durationNs()));
        addFigure(
                "Goodput",
                Units.RATE.of(Units.bitsPerSecond(result.verifiedBytes(), result.durationNs())));
        addFigure("Marks", totals.marks());
        addFigure("Retransmitted", totals.retransmits());
        totals.drops().forEach((reason, count) -> addFigure("Dropped: " + reason, count));
        page.add("</dl>");
    }

    private void addFigure(String name, Object value) {
        page.add("<div><dt>%s<dd>%s</div>", name, value);
    }

    private void addFailures() {
        if (!result.deadlock().isEmpty()) {
            page.add(
                    "<p class='failed'>Deadlock: each of these ports waits for the next: %s",
                    result.deadlock().stream().map(plan::nameOf).collect(Collectors.joining(", ")));
        }
        Map<String, List<TaskResult>> byError =
                result.tasks().stream()
                        .filter(task -> task.outcome() != Outcome.OK)
                        .sorted(Comparator.comparing(TaskResult::outcome))
                        .collect(
                                Collectors.groupingBy(
                                        TaskResult::error,
                                        LinkedHashMap::new,
                                        Collectors.toList()));
        byError.values().stream().limit(MOST_ERRORS).forEach(this::addFailure);
        int others = byError.values().stream().skip(MOST_ERRORS).mapToInt(List::size).sum();
        if (others > 0) {
            page.add("<p class='failed'>%,d more did not succeed.", others);
        }
    }

    /** The tasks have one error in common. */
    private void addFailure(List<TaskResult> tasks) {
        page.add(
                "<p><span class='failed'>Task %d%s:</span> %s",
                tasks.getFirst().task().id(),
                tasks.size() == 1 ? "" : " and %d more".formatted(tasks.size() - 1),
                tasks.getFirst().error());
    }

    private void addBody() {
        var map = new LoadMap(result);
        var charts = new Charts(result);
        page.add(
                "<h2>Load</h2><p class='note'>Mean rate in the busier direction: %s</p>%s",
                map.legend(), map.picture());
        page.add("<div class='charts'>");
        addChart("Task completion times", taskNote(), charts.tasks());
        addChart(
                "Throughput",
                "Frames that hosts received, with their headers",
                charts.throughput());
        addChart(
                "Queue depth",
                new Markup()
                        .add(
                                "%s all switches %s the fullest port",
                                swatch(Charts.BLUE), swatch(Charts.ORANGE)),
                charts.queues());
        addChart("Marks", "Frames marked as congested, per second", charts.marks());
        page.add(
                "</div><h2>Busiest links</h2><div class='scrolls'><table>%s</table></div>",
                map.busiestLinks());
        if (!result.ignored().isEmpty()) {
            page.add("<h2>Ignored</h2><p class='note'>%s", String.join("; ", result.ignored()));
        }
    }

    private void addChart(String title, Object note, Markup chart) {
        page.add("<section><h2>%s</h2><p class='note'>%s</p>%s</section>", title, note, chart);
    }

    private String taskNote() {
        long[] times =
                result.tasks().stream()
                        .filter(task -> task.outcome() == Outcome.OK)
                        .mapToLong(task -> task.finishNs() - task.startNs())
                        .sorted()
                        .toArray();
        if (times.length == 0) {
            return "No task succeeded";
        }
        return "Shortest %s, median %s, longest %s%s"
                .formatted(
                        Units.TIME.of((double) times[0]),
                        Units.TIME.of((double) times[times.length / 2]),
                        Units.TIME.of((double) times[times.length - 1]),
                        times.length > Charts.MOST_BARS
                                ? "; " + Charts.MOST_BARS + " are drawn"
                                : "");
    }
}
