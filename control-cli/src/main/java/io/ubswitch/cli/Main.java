package io.ubswitch.cli;

import io.ubswitch.cli.decode.DecodeCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code ubswitch} command. */
@Command(
        name = "ubswitch",
        description = "Controls a running ubswitchd, and tries out a UnifiedBus fabric.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        subcommands = {
            DecodeCommand.class,
            CommandLine.HelpCommand.class,
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    /** The whole command, ready to execute. */
    public static CommandLine commandLine() {
        return new CommandLine(new Main());
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"ubswitch " + (version == null ? "(not packaged)" : version)};
        }
    }
}
