package io.ubswitch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.decode.DecodeCommand;
import io.ubswitch.daemon.Version;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.NoDaemonException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code ubswitch} command. */
@Command(
        name = "ubswitch",
        description = "Controls a running ubswitchd, and tries out a UnifiedBus fabric.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Version.class,
        subcommands = {
            PortCommand.class,
            RouteCommand.class,
            ConfigCommand.class,
            StatsCommand.class,
            DecodeCommand.class,
            CommandLine.HelpCommand.class,
        })
public final class Main {
    private static final int NO_DAEMON = 3;

    @Option(
            names = "--run-dir",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description =
                    "The run-dir of the daemon to control. Default: $$UBSWITCH_RUN_DIR, or that of"
                            + " the one daemon that runs in a default place.")
    private @Nullable Path runDir;

    private Main() {}

    public static void main(String[] args) {
        // Config files and JSON are UTF-8 in any locale.
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        int status = commandLine().setOut(out).execute(args);
        out.flush();
        System.exit(status);
    }

    /** The whole command, ready to execute. */
    public static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Main::report);
    }

    /** The message of an {@link IOException} is meant for the user. Anything else is a bug. */
    private static int report(Exception error, CommandLine command, ParseResult parsed)
            throws Exception {
        if (!(error instanceof IOException)) {
            throw error;
        }
        command.getErr().println("ubswitch: " + error.getMessage());
        return switch (error) {
            case NoDaemonException _ -> NO_DAEMON;
            case DaemonFinder.AmbiguousException _ -> ExitCode.USAGE;
            default -> ExitCode.SOFTWARE;
        };
    }

    ControlClient connect() throws IOException {
        return ControlClient.connect(runDir != null ? runDir : DaemonFinder.find());
    }
}
