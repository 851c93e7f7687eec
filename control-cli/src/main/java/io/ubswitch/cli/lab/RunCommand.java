package io.ubswitch.cli.lab;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.OutputFile;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.lab.inprocess.InProcessRunner;
import io.ubswitch.lab.inprocess.Medium;
import io.ubswitch.lab.live.LiveRunner;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.report.Report;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Runner;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubswitch lab run}. */
@Command(
        name = "run",
        description =
                "Runs a lab's workload, on UDP sockets or in the simulator, and verifies every"
                        + " byte. Exits 0 only if every task succeeded.",
        footerHeading = Examples.HEADING,
        footer = {
            "  ubswitch lab run fat-tree:4 --workload all-to-all",
            "  ubswitch lab run leaf-spine:4x2,hosts=8 --workload incast --virtual --report"
                    + " incast.html",
            "  ubswitch lab run lab.yaml --virtual --set congestion=caqm --json"
        })
final class RunCommand implements Callable<Integer> {
    @Spec private CommandSpec command;
    @Mixin private final LabSource source = new LabSource();
    @Mixin private final Printer printer = new Printer();

    @Option(
            names = "--workload",
            paramLabel = "PATTERN",
            description =
                    "permutation, incast, all-to-all or all-reduce, in place of the lab's own"
                            + " tasks.")
    private @Nullable String workload;

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            description = "The size of every task, or of an all-reduce's vector, such as 4MiB.")
    private @Nullable String size;

    @Option(
            names = "--virtual",
            description =
                    "Runs in the simulator, at the stated rates and delays. The result is the same"
                            + " every time.")
    private boolean isVirtual;

    @Option(
            names = "--timing",
            description = "Adds what the run cost this machine, and its packet hops per second.")
    private boolean showsTiming;

    @Option(
            names = "--report",
            paramLabel = "FILE",
            description =
                    "Writes an HTML page: links by load, task times, throughput, queues, marks.")
    private @Nullable Path report;

    @Override
    public Integer call() throws IOException {
        Runner runner = isVirtual ? new InProcessRunner(Medium.SIMULATED) : new LiveRunner();
        Plan plan = source.read(workload, size);
        if (plan.tasks().isEmpty()) {
            throw new CommandException(
                    Syndrome.CONFIG_INVALID,
                    plan.name()
                            + ": the lab has no tasks; list some (a scenario has them in"
                            + " traffic.csv), or add --workload");
        }
        Result result;
        // The page is opened first, so that a wrong path does not waste a long run.
        try (OutputFile page = report == null ? null : new OutputFile(report)) {
            try (var progress = new ProgressLine(command.commandLine().getErr())) {
                result = runner.run(plan, progress::show);
            }
            printer.print(
                    ResultJson.of(result, showsTiming), () -> ResultText.of(result, showsTiming));
            if (page != null) {
                page.finishWith(Report.of(result));
            }
        }
        if (!result.isSuccess()) {
            throw new CommandException(
                    result.deadlock().isEmpty()
                            ? Syndrome.LAB_TASK_FAILED
                            : Syndrome.LAB_DEADLOCKED,
                    ResultText.failure(result));
        }
        return ExitCode.OK;
    }
}
