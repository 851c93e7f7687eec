package io.ubswitch.perf.forward;

import static io.ubswitch.perf.cli.Arguments.forbid;

import io.ubswitch.lab.Lab;
import io.ubswitch.perf.cli.Arguments;
import io.ubswitch.perf.cli.Figure;
import io.ubswitch.perf.cli.Report;
import io.ubswitch.perf.cli.RunOptions;
import io.ubswitch.perf.cli.WarmUp;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubperf forward}. */
@Command(
        name = "forward",
        description = "Loads a switch, and reports frames per second, loss and latency.",
        footer = {
            "%nExamples:",
            "  ubperf forward --local --port-type raw --search -s 64,1400,4200",
            "  ubperf forward --local --mix --flows 4096 --lanes 16 --mtu 1500",
            "  ubperf forward --local --rate 100k --cpu 0 --switch-cpu 1"
        })
public final class ForwardCommand implements Callable<Integer> {
    private static final double MIN_RESOLUTION_PERCENT = 0.01;
    private static final double MAX_RESOLUTION_PERCENT = 50;

    @Spec private CommandSpec command;
    @Mixin private RunOptions run;
    @Mixin private LoadOptions offered;

    @Option(
            names = "--search",
            description = "Find the highest rate with no loss (RFC 2544). Each trial lasts -D.")
    private boolean searches;

    @Option(
            names = "--resolution",
            paramLabel = "PERCENT",
            converter = Arguments.Percent.class,
            description = "How close the search comes to a rate that fails. Default: 1.")
    private double resolutionPercent = 1;

    @Option(
            names = "--cpu",
            paramLabel = "N",
            description = "Pin the generator to this CPU, where it never sleeps.")
    private @Nullable Integer cpu;

    @Mixin private WiringOptions way;

    @Override
    public Integer call() throws IOException {
        way.check(run.isLocal());
        List<Load> loads = offered.loads();
        checkSearch(loads.getFirst());
        long durationNs = run.durationNs();
        int destinations = loads.getFirst().destinations();
        if (!run.isLocal()) {
            return measure(open(way.named(destinations)), loads, durationNs);
        }
        try (var lab = Lab.open()) {
            Generator generator =
                    lab.watch(
                            () ->
                                    lab.onFreePorts(
                                            ports -> open(way.start(lab, ports, destinations))));
            return lab.watch(() -> measure(generator, loads, durationNs));
        }
    }

    private Generator open(Wiring wiring) throws IOException {
        return Generator.open(wiring, Arguments.optional(cpu));
    }

    private void checkSearch(Load load) {
        if (searches) {
            forbid(command, "is not for --search, which sends by the clock", "--window", "--ping");
        } else {
            forbid(command, "needs --search", "--resolution");
            if (!load.isPaced()) {
                forbid(command, "needs --rate or --search", "--burst");
            }
        }
        if (resolutionPercent < MIN_RESOLUTION_PERCENT
                || resolutionPercent > MAX_RESOLUTION_PERCENT) {
            throw Arguments.refusal(
                    command,
                    "--resolution "
                            + resolutionPercent
                            + " is out of range; use 0.01 to 50 percent");
        }
    }

    private int measure(Generator generator, List<Load> loads, long durationNs) throws IOException {
        try (generator) {
            Load first = loads.getFirst();
            Report report =
                    run.report(
                            "forward: %s, %s"
                                    .formatted(
                                            generator.wiring().describe(),
                                            searches
                                                    ? first.describeFlows()
                                                            + ", highest rate with no loss"
                                                    : first.describe()));
            for (Load load : loads) {
                report.print(
                        searches
                                ? search(generator, load, durationNs)
                                : runOnce(generator, load, durationNs));
            }
        }
        return ExitCode.OK;
    }

    private List<Figure> runOnce(Generator generator, Load load, long durationNs)
            throws IOException {
        warmUp(generator, load);
        return Columns.ofRun(load, generator.run(load, durationNs));
    }

    private List<Figure> search(Generator generator, Load load, long trialNs) throws IOException {
        Load windowed = load.withRate(Load.UNPACED).withWindow(Load.DEFAULT_WINDOW);
        warmUp(generator, windowed);
        long ceiling = load.isPaced() ? load.framesPerSecond() : LoadOptions.MAX_RATE;
        long guess =
                load.isPaced()
                        ? ceiling
                        : (long)
                                generator
                                        .run(windowed, Math.min(trialNs, WarmUp.SLICE_NS))
                                        .framesPerSecond();
        Load bursts =
                Arguments.isGiven(command, "--burst")
                        ? load
                        : load.withBurst(Sender.batchFrames(windowed, false));
        warmUp(generator, bursts.withRate(Math.max(1, guess / 2)));
        RateSearch.Finding finding =
                new RateSearch(resolutionPercent / 100, ceiling)
                        .run(guess, rate -> trial(generator, bursts.withRate(rate), trialNs));
        return Columns.ofSearch(load, finding);
    }

    private Result trial(Generator generator, Load load, long trialNs) throws IOException {
        Result result = generator.run(load, trialNs, (long) (trialNs * RateSearch.TOLERANCE));
        RateSearch.Limit cause = RateSearch.causeOfFailure(result, load.framesPerSecond());
        PrintWriter err = command.commandLine().getErr();
        err.printf(
                "%d bytes at %d frames/s: %s%n",
                Math.round(load.sizes().meanBytes()),
                load.framesPerSecond(),
                cause == null
                        ? "no loss"
                        : "%d lost, %d unsent (%s)"
                                .formatted(result.lost(), result.unsent(), cause.label()));
        err.flush();
        return result;
    }

    private void warmUp(Generator generator, Load load) throws IOException {
        run.warmUp()
                .run(
                        sliceNs -> {
                            generator.run(load, sliceNs, 0);
                            return WarmUp.compilingMs();
                        });
    }
}
