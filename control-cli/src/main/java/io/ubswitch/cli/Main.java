package io.ubswitch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.decode.DecodeCommand;
import io.ubswitch.cli.demo.DemoCommand;
import io.ubswitch.cli.endpoint.EndpointCommand;
import io.ubswitch.cli.host.CopyCommand;
import io.ubswitch.cli.host.HostCommand;
import io.ubswitch.cli.host.ReadCommand;
import io.ubswitch.cli.host.SendCommand;
import io.ubswitch.cli.host.WriteCommand;
import io.ubswitch.daemon.Version;
import io.ubswitch.daemon.control.ControlClient;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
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
                    FaultCommand.class,
                    ConfigCommand.class,
                    StatsCommand.class,
                    PingCommand.class,
                    TracerouteCommand.class,
                    EndpointCommand.class,
                    HostCommand.class,
                    ReadCommand.class,
                    WriteCommand.class,
                    CopyCommand.class,
                    SendCommand.class,
                    ExplainCommand.class,
                    DecodeCommand.class,
                    DemoCommand.class,
                    CommandLine.HelpCommand.class);

    private static final String RUN_DIR = "--run-dir";

    @Option(
            names = RUN_DIR,
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description =
                    "The run-dir of the daemon to control. Default: $$UBSWITCH_RUN_DIR, or that of"
                            + " the one daemon that runs in a default place.")
    private @Nullable Path runDir;

    private Main() {}

    public static void main(String[] args) {
        Thread.ofPlatform().daemon().start(ControlClient::loadClasses);
        // Config files and JSON are UTF-8 in any locale.
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        var err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        int status = commandLine(subcommandsFor(args)).setOut(out).setErr(err).execute(args);
        out.flush();
        err.flush();
        System.exit(status);
    }

    /** The whole command, ready to execute. */
    public static CommandLine commandLine() {
        return commandLine(SUBCOMMANDS);
    }

    private static CommandLine commandLine(List<Class<?>> subcommands) {
        var root = new CommandLine(new Main());
        for (Class<?> subcommand : subcommands) {
            root.addSubcommand(subcommand);
        }
        return root.setExpandAtFiles(false)
                .setParameterExceptionHandler(Failures::reportUsage)
                .setExecutionExceptionHandler(Failures::report);
    }

    /** Reading every subcommand's annotations would take much of the time that a command has. */
    private static List<Class<?>> subcommandsFor(String[] args) {
        int first = args.length > 0 && args[0].equals(RUN_DIR) ? 2 : 0;
        for (Class<?> subcommand : SUBCOMMANDS) {
            Command command = subcommand.getAnnotation(Command.class);
            if (first < args.length
                    && command.name().equals(args[first])
                    && !command.helpCommand()) {
                return List.of(subcommand);
            }
        }
        return SUBCOMMANDS;
    }

    ControlClient connect() throws IOException {
        return ControlClient.connect(runDir != null ? runDir : DaemonFinder.find());
    }
}
