package io.ubswitch.lab.report;

import io.ubswitch.fabric.picture.Markup;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Result.Outcome;
import io.ubswitch.lab.run.Result.Sample;
import io.ubswitch.lab.run.Result.TaskResult;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A run's charts, all on one scale of time. */
final class Charts {
    static final int MOST_BARS = 170;
    static final String BLUE = "#2563a8";
    static final String ORANGE = "#c2570c";

    private static final String RED = "#b42318";
    private static final int MOST_LABELLED_BARS = 12;

    private final Result result;
    private final long[] endsNs;
    private final long endNs;

    Charts(Result result) {
        this.result = result;
        endsNs = result.timeline().stream().mapToLong(Sample::endNs).toArray();
        endNs = Math.max(result.durationNs(), Arrays.stream(endsNs).max().orElse(0));
    }

    /** Of many tasks it draws an even choice, the first and the last to finish included. */
    Markup tasks() {
        List<TaskResult> tasks =
                result.tasks().stream()
                        .filter(task -> task.outcome() != Outcome.SKIPPED)
                        .sorted(Comparator.comparingLong(TaskResult::finishNs))
                        .toList();
        var chart = new Chart("Tasks", endNs);
        int rows = Math.min(tasks.size(), MOST_BARS);
        for (int row = 0; row < rows; row++) {
            TaskResult task = tasks.get((int) ((tasks.size() - 1L) * row / Math.max(1, rows - 1)));
            String colour = task.outcome() == Outcome.OK ? BLUE : RED;
            chart.addBar(row, rows, task.startNs(), task.finishNs(), colour, describe(task));
            if (rows <= MOST_LABELLED_BARS) {
                chart.addLabel(1 - (row + 0.5) / rows, "task " + task.task().id());
            }
        }
        return chart.finish();
    }

    Markup throughput() {
        double[] rates = perSecond(sample -> 8.0 * sample.bytes());
        return overTime("Throughput", Units.RATE, List.of(rates));
    }

    Markup queues() {
        return overTime(
                "Queue depth",
                Units.BYTES,
                List.of(values(Sample::queuedBytes), values(Sample::deepestQueueBytes)));
    }

    Markup marks() {
        return overTime("Marks", Units.COUNT, List.of(perSecond(Sample::marks)));
    }

    /** The first series is the highest. */
    private Markup overTime(String name, Units units, List<double[]> series) {
        var chart = new Chart(name, endNs);
        double top = chart.addScale(Arrays.stream(series.getFirst()).max().orElse(0), units);
        for (int i = 0; i < series.size(); i++) {
            double[] heights = Arrays.stream(series.get(i)).map(value -> value / top).toArray();
            chart.addSteps(endsNs, heights, i == 0 ? BLUE : ORANGE);
        }
        return chart.finish();
    }

    private double[] values(ToDoubleFunction<Sample> value) {
        return result.timeline().stream().mapToDouble(value).toArray();
    }

    private double[] perSecond(ToDoubleFunction<Sample> count) {
        double[] counts = values(count);
        return IntStream.range(0, counts.length)
                .mapToDouble(
                        i ->
                                counts[i]
                                        * 1e9
                                        / Math.max(1, endsNs[i] - (i == 0 ? 0 : endsNs[i - 1])))
                .toArray();
    }

    private String describe(TaskResult task) {
        return "task %d, %s to %s: %s in %s"
                .formatted(
                        task.task().id(),
                        result.plan().nameOf(task.task().source()),
                        result.plan().nameOf(task.task().destination()),
                        Units.BYTES.of((double) task.bytes()),
                        Units.TIME.of((double) (task.finishNs() - task.startNs())));
    }
}
