package io.ubswitch.lab.run;

import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Task;
import java.util.List;
import java.util.Map;

/**
 * What became of a plan. Times count from the start of the workload.
 *
 * @param tasks in the order of the plan's, like {@code links}
 * @param timeline at most {@link Timeline#MAX_SAMPLES}, whatever the length of the run
 * @param deadlock the ports that wait for each other's credit, if that is how the run ended
 * @param ignored what the plan says that had no meaning for its reader or for this runner
 */
public record Result(
        Plan plan,
        boolean isVirtual,
        List<TaskResult> tasks,
        List<LinkLoad> links,
        List<Sample> timeline,
        Totals totals,
        List<Port> deadlock,
        List<String> ignored,
        Effort effort) {

    public enum Outcome {
        /** Every byte arrived and was verified. */
        OK,
        FAILED,
        /** It waited for a task that did not succeed. */
        SKIPPED
    }

    /**
     * One task's end.
     *
     * @param bytes those that arrived and were verified
     * @param error why it did not succeed, or else empty
     */
    public record TaskResult(
            Task task, Outcome outcome, long bytes, long startNs, long finishNs, String error) {}

    /**
     * What one end of a link sent.
     *
     * @param bytes of whole frames
     * @param busyNs how long its wire was sending
     */
    public record Flow(long frames, long bytes, long busyNs, long marks) {}

    public record LinkLoad(Cable cable, Flow fromOne, Flow fromOther) {}

    /**
     * The stretch of time since the sample before.
     *
     * @param bytes of the frames that hosts received in it
     * @param queuedBytes in all switches, at the fullest that was seen
     * @param deepestQueueBytes the same for one port
     */
    public record Sample(
            long endNs, long bytes, long queuedBytes, long deepestQueueBytes, long marks) {}

    /**
     * Counts for the whole fabric.
     *
     * @param packetHops how often a packet crossed a link
     * @param drops by reason, those that occurred
     */
    public record Totals(long packetHops, long retransmits, long marks, Map<String, Long> drops) {}

    /** What the run cost this machine, from the start of the workload; no two runs agree on it. */
    public record Effort(long wallNs, long cpuNs) {}

    /** When the last task ended. */
    public long durationNs() {
        return tasks.stream().mapToLong(TaskResult::finishNs).max().orElse(0);
    }

    public long count(Outcome outcome) {
        return tasks.stream().filter(task -> task.outcome() == outcome).count();
    }

    public boolean isSuccess() {
        return deadlock.isEmpty() && count(Outcome.OK) == tasks.size();
    }

    public long verifiedBytes() {
        return tasks.stream().mapToLong(TaskResult::bytes).sum();
    }

    /** The share of the run, 0 to 1, in which a wire was sending. */
    public double load(Flow flow) {
        return Math.min(
                1,
                (double) flow.busyNs()
                        / Math.max(1, timeline.isEmpty() ? 0 : timeline.getLast().endNs()));
    }

    /** By the processor time of the thread that ran the lab. */
    public long hopsPerSecond() {
        return (long) (totals.packetHops() * 1e9 / Math.max(1, effort.cpuNs()));
    }
}
