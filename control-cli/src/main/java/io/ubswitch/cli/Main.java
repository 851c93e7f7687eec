package io.ubswitch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.command.DaemonFinder;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.decode.DecodeCommand;
import io.ubswitch.cli.demo.DemoCommand;
import io.ubswitch.cli.doctor.DoctorCommand;
import io.ubswitch.cli.endpoint.EndpointCommand;
import io.ubswitch.cli.fabric.FabricCommand;
import io.ubswitch.cli.host.CopyCommand;
import io.ubswitch.cli.host.HostCommand;
import io.ubswitch.cli.host.ReadCommand;
import io.ubswitch.cli.host.SendCommand;
import io.ubswitch.cli.host.WriteCommand;
import io.ubswitch.cli.inspect.CaptureCommand;
import io.ubswitch.cli.inspect.DropsCommand;
import io.ubswitch.cli.inspect.EventsCommand;
import io.ubswitch.cli.inspect.TraceCommand;
import io.ubswitch.cli.lab.LabCommand;
import io.ubswitch.cli.ping.PingCommand;
import io.ubswitch.cli.ping.TracerouteCommand;
import io.ubswitch.cli.top.TopCommand;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.status.Version;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code ubswitch} command. */
@Command(
        name = "ubswitch",
        description = "Controls a running ubswitchd, and tries out a UnifiedBus fabric.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Version.class)
public final class Main {
    private static final List<Class<?>> SUBCOMMANDS =
            List.of(
                    PortCommand.class,
                    RouteCommand.class,
                    PartitionCommand.class,
                    FaultCommand.class,
                    SwitchCommand.class,
                    BatchCommand.class,
                    ConfigCommand.class,
                    StatsCommand.class,
                    TopCommand.class,
                    DropsCommand.class,
                    TraceCommand.class,
                    CaptureCommand.class,
                    EventsCommand.class,
                    PingCommand.class,
                    TracerouteCommand.class,
                    FabricCommand.class,
                    EndpointCommand.class,
                    HostCommand.class,
                    ReadCommand.class,
                    WriteCommand.class,
                    CopyCommand.class,
                    SendCommand.class,
                    ExplainCommand.class,
                    DoctorCommand.class,
                    DecodeCommand.class,
                    LabCommand.class,
                    DemoCommand.class,
                    CompletionCommand.class,
                    CommandLine.HelpCommand.class);

    @Option(
            names = DaemonFinder.OPTION,
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description =
                    "The run-dir of the daemon to control, or lab:SWITCH. Default:"
                        + " $$UBSWITCH_RUN_DIR, or that of the one daemon that runs in a default"
                        + " place.")
    @SuppressWarnings("UnusedVariable") // DaemonCommand reads it through the parser.
    private @Nullable Path runDir;

    private Main() {}

    public static void main(String[] args) {
        Thread.ofPlatform().daemon().start(ControlClient::loadClasses);
        // Picocli would load these for each command, though none has such an option.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\.(?!Duration).*");
        // Config files and JSON are UTF-8 in any locale.
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        var err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        int status = commandLine(List.of(args)).setOut(out).setErr(err).execute(args);
        out.flush();
        err.flush();
        System.exit(status);
    }

    /** The whole command, ready to execute. */
    public static CommandLine commandLine() {
        return commandLine(List.of());
    }

    /** As much of it as these words need. */
    static CommandLine commandLine(List<String> words) {
        return commandLine(words, SUBCOMMANDS);
    }

    /** Only the given commands. */
    static CommandLine commandLine(List<String> words, List<Class<?>> subcommands) {
        var root = new CommandLine(new Main());
        CommandTree.addFor(words, subcommands, root);
        // Set last, or commands would inherit it.
        root.getCommandSpec()
                .usageMessage()
                .footerHeading(Examples.HEADING)
                .footer("  ubswitch demo", "  ubswitch port list", "  ubswitch route add --help");
        return root.setExpandAtFiles(false)
                .setParameterExceptionHandler(Failures::reportUsage)
                .setExecutionExceptionHandler(Failures::report);
    }
}
