package io.ubswitch.perf.transfer;

import static io.ubswitch.perf.cli.Arguments.forbid;
import static io.ubswitch.perf.cli.Arguments.inRange;
import static io.ubswitch.perf.cli.Arguments.refusal;

import io.ubswitch.perf.cli.Arguments;
import io.ubswitch.perf.cli.RunOptions;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that shape the traffic, named as in perftest and urma_perftest. */
final class WorkOptions {
    /** The server takes all of these from its client. */
    static final List<String> CLIENT_FLAGS =
            List.of(
                    "-s",
                    "-a",
                    "-n",
                    "-D",
                    "--warmup",
                    "-B",
                    "-J",
                    "-T",
                    "-l",
                    "-Q",
                    "--rate_limit",
                    "--transport",
                    "--ctp",
                    "--mode",
                    "--channels",
                    "-A");

    private static final long BANDWIDTH_BYTES = 64 << 10;
    private static final long LATENCY_BYTES = 2;
    private static final int LARGEST_POWER = 23;
    private static final long MIN_BITS_PER_SECOND = 1000;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-s", "--size"},
            paramLabel = "BYTES",
            split = ",",
            converter = Arguments.Size.class,
            description = "Message sizes, up to 1G. Default: 64K for bandwidth, 2 for latency.")
    private @Nullable List<Long> sizes;

    @Option(
            names = {"-a", "--all"},
            description = "Every power of two from 2 bytes to 8M.")
    private boolean isAllSizes;

    @Option(
            names = {"-n", "--iters"},
            paramLabel = "N",
            converter = Arguments.Count.class,
            description = "Measure this many messages, instead of for a time.")
    private @Nullable Long iterations;

    @Option(
            names = {"-B", "--bidirection"},
            description = "Bandwidth: both sides post at once, and the figures are the sum.")
    private boolean isBothWays;

    @Option(
            names = {"-J", "--jettys"},
            paramLabel = "N",
            description = "Bandwidth: Jetties, which the requests take in turn. Default: 1.")
    private int jetties = 1;

    @Option(
            names = {"-T", "--jfs_depth"},
            paramLabel = "N",
            description =
                    "Bandwidth: requests outstanding on each Jetty. Default: 128, or as many as"
                            + " make 64M in all.")
    private @Nullable Integer depth;

    @Option(
            names = {"-l", "--post_list"},
            paramLabel = "N",
            description =
                    "Bandwidth: post and flush N requests at a time. Default: posts gather until"
                            + " the next poll.")
    private @Nullable Integer postList;

    @Option(
            names = {"-Q", "--cq_mod"},
            paramLabel = "N",
            description = "Bandwidth: ask for a completion every N requests. Default: 1.")
    private int completionEvery = 1;

    @Option(
            names = "--rate_limit",
            paramLabel = "RATE",
            converter = Arguments.BitRate.class,
            description = "Bandwidth: the most payload each way, in Gbit/s or as in 100mbit.")
    private @Nullable Long bitsPerSecond;

    Schedule schedule(Plan plan, RunOptions run) {
        List<Long> allSizes = sizes(plan.benchmark(), plan.carriage());
        if (iterations == null) {
            return new Schedule(allSizes, run.warmUp(), Round.NO_LIMIT, run.durationNs());
        }
        forbid(command, "and -n both say when to stop; give one of them", "-D");
        inRange(command, "-n", iterations, 1, Round.NO_LIMIT);
        return new Schedule(allSizes, run.warmUp(), iterations, Round.NO_LIMIT);
    }

    Plan plan(Benchmark benchmark, Carriage carriage) {
        var plan =
                new Plan(
                        benchmark,
                        Collections.max(sizes(benchmark, carriage)),
                        (int) inRange(command, "-J", jetties, 1, Plan.MAX_JETTIES),
                        queueLength("-T", depth),
                        queueLength("-l", postList),
                        queueLength("-Q", completionEvery),
                        isBothWays,
                        rateLimit(),
                        carriage);
        if (plan.maxDepth() < plan.minDepth()) {
            throw refusal(
                    command,
                    "-T %d leaves no room for -l %d with -Q %d; use -T %d or more"
                            .formatted(depth, plan.listLength(), completionEvery, plan.minDepth()));
        }
        if (!plan.areQueuesWithinLimits()) {
            throw refusal(
                    command,
                    "-J %d with a depth of %d is too much; the most is %d on a Jetty and %d in all"
                            .formatted(
                                    jetties,
                                    plan.maxDepth(),
                                    plan.mostDepth(),
                                    Plan.MAX_OUTSTANDING));
        }
        return plan;
    }

    /** The default is the nearest to the usual size that the test and its service allow. */
    private List<Long> sizes(Benchmark benchmark, Carriage carriage) {
        List<Long> powers =
                LongStream.rangeClosed(1, LARGEST_POWER)
                        .mapToObj(power -> 1L << power)
                        .filter(bytes -> carriage.objectionTo(benchmark, bytes) == null)
                        .toList();
        if (isAllSizes) {
            forbid(command, "and -a both choose the sizes; give one of them", "-s");
            return powers;
        } else if (sizes == null) {
            long usual = benchmark.isLatency() ? LATENCY_BYTES : BANDWIDTH_BYTES;
            return List.of(Math.clamp(usual, powers.getFirst(), powers.getLast()));
        } else if (sizes.isEmpty()) {
            throw refusal(command, "-s names no size; give one, such as 4096 or 64K");
        }
        for (long bytes : sizes) {
            String objection =
                    carriage.objectionTo(
                            benchmark, inRange(command, "-s", bytes, 1, Plan.MAX_BYTES));
            if (objection != null) {
                throw refusal(command, "-s %d does not fit: %s".formatted(bytes, objection));
            }
        }
        return sizes;
    }

    private int queueLength(String flag, @Nullable Integer value) {
        return value == null
                ? Plan.AUTOMATIC
                : (int) inRange(command, flag, value, 1, Plan.MAX_DEPTH);
    }

    private long rateLimit() {
        if (bitsPerSecond == null) {
            return Plan.UNLIMITED;
        } else if (bitsPerSecond < MIN_BITS_PER_SECOND) {
            throw refusal(command, "--rate_limit is too low; use 1kbit or more");
        }
        return bitsPerSecond;
    }
}
