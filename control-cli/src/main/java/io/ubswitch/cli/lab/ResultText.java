package io.ubswitch.cli.lab;

import io.ubswitch.cli.output.Table;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.report.Units;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Result.Outcome;
import io.ubswitch.lab.run.Result.TaskResult;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** A run's result for people. */
final class ResultText {
    private static final int MOST_ROWS = 32;
    private static final int LINE_WIDTH = 100;

    private ResultText() {}

    static String of(Result result, boolean showsTiming) {
        var text = new StringBuilder(tasks(result));
        long durationNs = result.durationNs();
        text.append(
                "\n%d of %d tasks ok; %d bytes verified in %s%s, %s\n"
                        .formatted(
                                result.count(Outcome.OK),
                                result.tasks().size(),
                                result.verifiedBytes(),
                                time(durationNs),
                                result.isVirtual() ? " of virtual time" : "",
                                rate(result.verifiedBytes(), durationNs)));
        Result.Totals totals = result.totals();
        text.append(
                "%d packet hops, %d retransmitted, %d marked"
                        .formatted(totals.packetHops(), totals.retransmits(), totals.marks()));
        totals.drops()
                .forEach(
                        (reason, count) ->
                                text.append(", %d dropped as %s".formatted(count, reason)));
        text.append('\n');
        if (showsTiming) {
            text.append(
                    "Took %s, and %s of processor time: %d packet hops a second\n"
                            .formatted(
                                    time(result.effort().wallNs()),
                                    time(result.effort().cpuNs()),
                                    result.hopsPerSecond()));
        }
        return text.append(ignored(result.ignored())).toString();
    }

    /** Why a run is no success. */
    static String failure(Result result) {
        if (!result.deadlock().isEmpty()) {
            return "deadlock: each of these ports waits for credit that the next one's queue holds: %s; use routing that is free of deadlock, as in --routing layered"
                    .formatted(
                            result.deadlock().stream()
                                    .map(result.plan()::nameOf)
                                    .collect(Collectors.joining(" -> ")));
        }
        TaskResult first =
                result.tasks().stream()
                        .filter(task -> task.outcome() != Outcome.OK)
                        .min(Comparator.comparing(TaskResult::outcome))
                        .orElseThrow();
        return "%d of %d tasks did not succeed; task %d: %s"
                .formatted(
                        result.tasks().size() - result.count(Outcome.OK),
                        result.tasks().size(),
                        first.task().id(),
                        first.error() + hintAboutLoss(result, first));
    }

    /** A task that failed in no time was refused, and sent nothing. */
    private static String hintAboutLoss(Result result, TaskResult failed) {
        if (result.totals().drops().isEmpty() || failed.finishNs() == failed.startNs()) {
            return "";
        }
        if (failed.task().operation().bypasses()) {
            return " Packets were lost, and nothing repairs those of a load or a store.";
        }
        return result.plan().settings().get(Settings.RETRANSMISSION) == Settings.Repair.OFF
                ? " Packets were lost, and retransmission is off; try --set"
                        + " retransmission=selective"
                : "";
    }

    static String time(long ns) {
        return Units.TIME.of((double) ns);
    }

    /** Of many tasks, those that failed and those that took longest. */
    private static String tasks(Result result) {
        List<TaskResult> shown = result.tasks();
        if (shown.size() > MOST_ROWS) {
            shown =
                    shown.stream()
                            .sorted(
                                    Comparator.comparing(
                                                    (TaskResult task) ->
                                                            task.outcome() != Outcome.FAILED)
                                            .thenComparingLong(
                                                    task -> task.startNs() - task.finishNs()))
                            .limit(MOST_ROWS / 4)
                            .toList();
        }
        var table =
                new Table("TASK", "FROM", "TO", "OP", "BYTES", "START", "FINISH", "RATE", "STATUS");
        for (TaskResult each : shown) {
            Task task = each.task();
            table.row(
                    task.id(),
                    result.plan().nameOf(task.source()),
                    result.plan().nameOf(task.destination()),
                    Amounts.label(task.operation()),
                    each.bytes(),
                    time(each.startNs()),
                    time(each.finishNs()),
                    rate(each.bytes(), each.finishNs() - each.startNs()),
                    Amounts.label(each.outcome())
                            + (each.error().isEmpty() ? "" : ": " + each.error()));
        }
        int hidden = result.tasks().size() - shown.size();
        return table
                + (hidden == 0
                        ? ""
                        : "These fared worst; --json lists the other %d too.\n".formatted(hidden));
    }

    static String ignored(List<String> items) {
        var text = new StringBuilder(items.isEmpty() ? "" : "\nIgnored:");
        int width = LINE_WIDTH;
        for (String item : items) {
            boolean wraps = width + item.length() > LINE_WIDTH;
            text.append(wraps ? "\n  " : "  ").append(item);
            width = (wraps ? 0 : width) + item.length() + 2;
        }
        return items.isEmpty() ? "" : text + "\n";
    }

    private static String rate(long bytes, long ns) {
        return Units.RATE.of(Units.bitsPerSecond(bytes, ns));
    }
}
