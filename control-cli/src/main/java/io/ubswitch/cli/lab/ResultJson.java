package io.ubswitch.cli.lab;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.run.Result;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A run's result for programs; docs/labs.md describes the members. */
final class ResultJson {
    private static final int VERSION = 1;

    private ResultJson() {}

    static Map<String, Object> of(Result result, boolean showsTiming) {
        Plan plan = result.plan();
        Map<String, Object> json =
                Json.object(
                        "version", VERSION,
                        "status", status(result),
                        "virtual", result.isVirtual(),
                        "duration_ns", result.durationNs(),
                        "bytes", result.verifiedBytes(),
                        "packet_hops", result.totals().packetHops(),
                        "retransmits", result.totals().retransmits(),
                        "marks", result.totals().marks(),
                        "drops", result.totals().drops(),
                        "deadlock", result.deadlock().stream().map(plan::nameOf).toList(),
                        "ignored", result.ignored(),
                        "tasks", lazily(result.tasks(), task -> task(plan, task)),
                        "links", lazily(result.links(), link -> link(result, link)),
                        "timeline", lazily(result.timeline(), ResultJson::sample));
        if (showsTiming) {
            json.put(
                    "timing",
                    Json.object(
                            "wall_ns",
                            result.effort().wallNs(),
                            "cpu_ns",
                            result.effort().cpuNs(),
                            "hops_per_second",
                            result.hopsPerSecond()));
        }
        return json;
    }

    private static String status(Result result) {
        if (!result.deadlock().isEmpty()) {
            return "deadlock";
        }
        return result.isSuccess() ? "ok" : "failed";
    }

    /** A million tasks are written one by one, not built first. */
    private static <T> Iterable<Object> lazily(List<T> items, Function<T, Object> toJson) {
        return () -> items.stream().map(toJson).iterator();
    }

    private static Object task(Plan plan, Result.TaskResult result) {
        Task task = result.task();
        Map<String, Object> json =
                Json.object(
                        "id", task.id(),
                        "status", Amounts.label(result.outcome()),
                        "bytes", result.bytes(),
                        "start_ns", result.startNs(),
                        "finish_ns", result.finishNs(),
                        "from", plan.nameOf(task.source()),
                        "to", plan.nameOf(task.destination()),
                        "op", Amounts.label(task.operation()));
        if (!result.error().isEmpty()) {
            json.put("error", result.error());
        }
        return json;
    }

    private static Object link(Result result, Result.LinkLoad link) {
        Cable cable = link.cable();
        return Json.object(
                "bits_per_second", cable.bitsPerSecond(),
                "ends",
                        List.of(
                                end(result, cable.one(), link.fromOne()),
                                end(result, cable.other(), link.fromOther())));
    }

    private static Object end(Result result, Port port, Result.Flow flow) {
        return Json.object(
                "node", result.plan().nameOf(port.node()),
                "port", port.number(),
                "frames", flow.frames(),
                "bytes", flow.bytes(),
                "marks", flow.marks(),
                "load", Math.round(result.load(flow) * 1000) / 1000.0);
    }

    private static Object sample(Result.Sample sample) {
        return Json.object(
                "end_ns", sample.endNs(),
                "bytes", sample.bytes(),
                "queued_bytes", sample.queuedBytes(),
                "deepest_queue_bytes", sample.deepestQueueBytes(),
                "marks", sample.marks());
    }
}
