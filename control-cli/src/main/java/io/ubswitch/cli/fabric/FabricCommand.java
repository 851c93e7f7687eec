package io.ubswitch.cli.fabric;

import io.ubswitch.cli.command.Examples;
import picocli.CommandLine.Command;

/** {@code ubswitch fabric}. */
@Command(
        name = "fabric",
        description =
                "Manages, shows and checks the whole fabric that a daemon's switch is part of.",
        footerHeading = Examples.HEADING,
        footer = {"  ubswitch fabric manage", "  ubswitch fabric show", "  ubswitch fabric check"},
        subcommands = {ManageCommand.class, ShowCommand.class, CheckCommand.class})
public final class FabricCommand {
    /** Made by the command line parser. */
    public FabricCommand() {}
}
