package io.ubswitch.cli.command;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The commands below a command, as completion and the man pages list them. */
public final class Subcommands {
    private Subcommands() {}

    public static List<CommandSpec> listed(CommandSpec command) {
        return command.subcommands().values().stream()
                .distinct()
                .map(CommandLine::getCommandSpec)
                .filter(child -> !child.usageMessage().hidden() && !child.helpCommand())
                .toList();
    }
}
