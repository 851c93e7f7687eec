package io.ubswitch.lab.live;

import io.ubswitch.lab.inprocess.InProcessRunner;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Result.Flow;
import io.ubswitch.lab.run.Result.LinkLoad;
import io.ubswitch.lab.run.Runner;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Runs a plan in real time. The nodes are those of a virtual run, with sockets between them. */
public final class LiveRunner implements Runner {
    /** Each takes two sockets. */
    private static final int MAX_LINKS = 4096;

    @Override
    public Result run(Plan plan, Consumer<Progress> listener) throws IOException {
        Loopback.requireRoomFor(plan, MAX_LINKS);
        try (var medium = new SocketMedium()) {
            medium.lay(plan.cables());
            Result result = new InProcessRunner(medium).run(LiveLimits.applyTo(plan), listener);
            return new Result(
                    result.plan(),
                    result.isVirtual(),
                    result.tasks(),
                    loadsOf(result),
                    result.timeline(),
                    with(result.totals(), medium.kernelDrops()),
                    result.deadlock(),
                    result.ignored(),
                    result.effort());
        }
    }

    /** A link that is not paced has no capacity to fill, so it is measured by the busiest. */
    private static List<LinkLoad> loadsOf(Result result) {
        long mostBytes =
                result.links().stream()
                        .flatMapToLong(
                                link ->
                                        LongStream.of(
                                                link.fromOne().bytes(), link.fromOther().bytes()))
                        .max()
                        .orElse(0);
        double nsPerByte = (double) result.durationNs() / Math.max(1, mostBytes);
        return result.links().stream()
                .map(
                        link ->
                                link.cable().bitsPerSecond() <= LiveLimits.TOP_RATE
                                        ? link
                                        : new LinkLoad(
                                                link.cable(),
                                                busy(link.fromOne(), nsPerByte),
                                                busy(link.fromOther(), nsPerByte)))
                .toList();
    }

    private static Flow busy(Flow flow, double nsPerByte) {
        long busyNs = Math.max(flow.busyNs(), (long) (flow.bytes() * nsPerByte));
        return new Flow(flow.frames(), flow.bytes(), busyNs, flow.marks());
    }

    private static Result.Totals with(Result.Totals totals, long kernelDrops) {
        Map<String, Long> drops = new TreeMap<>(totals.drops());
        if (kernelDrops > 0) {
            drops.put("socket_full", kernelDrops);
        }
        return new Result.Totals(totals.packetHops(), totals.retransmits(), totals.marks(), drops);
    }
}
