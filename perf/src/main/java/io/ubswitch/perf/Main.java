package io.ubswitch.perf;

import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.status.Version;
import io.ubswitch.perf.cli.Arguments;
import io.ubswitch.perf.compare.CompareCommand;
import io.ubswitch.perf.forward.ForwardCommand;
import io.ubswitch.perf.forward.RelayCommand;
import io.ubswitch.perf.soak.SoakCommand;
import io.ubswitch.perf.transfer.TransferCommand;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The {@code ubperf} command. */
@Command(
        name = "ubperf",
        description = "Measures the bandwidth and latency of a UnifiedBus fabric.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        versionProvider = Version.class)
public final class Main implements Callable<Integer> {
    @Spec private CommandSpec command;

    private Main() {}

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    /** The whole command, ready to execute. */
    public static CommandLine commandLine() {
        var root = new CommandLine(new Main());
        TransferCommand.addTestsTo(root);
        return root.addSubcommand(new ForwardCommand())
                .addSubcommand(new CompareCommand())
                .addSubcommand(new RelayCommand())
                .addSubcommand(new SoakCommand())
                .registerConverter(HostPort.class, Arguments.converter(HostPort::parse))
                .registerConverter(Integer.class, Arguments::smallCount)
                .registerConverter(int.class, Arguments::smallCount)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(Usage::report)
                .setExecutionExceptionHandler(Main::reportFailure);
    }

    @Override
    public Integer call() {
        throw Arguments.refusal(command, Usage.nameATest(command.commandLine()));
    }

    /** The message of an {@link IOException} is meant for the user. Anything else is a bug. */
    private static int reportFailure(Exception error, CommandLine command, ParseResult parsed)
            throws Exception {
        if (!(error instanceof IOException)) {
            throw error;
        }
        command.getErr().println("ubperf: " + error.getMessage());
        return ExitCode.SOFTWARE;
    }
}
