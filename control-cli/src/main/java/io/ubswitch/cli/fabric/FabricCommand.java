package io.ubswitch.cli.fabric;

import picocli.CommandLine.Command;

/** {@code ubswitch fabric}. */
@Command(
        name = "fabric",
        description = "Shows and manages the whole fabric that a daemon's switch is part of.",
        footerHeading = "%nExamples:%n",
        footer = {"  ubswitch fabric manage", "  ubswitch fabric show"},
        subcommands = {ManageCommand.class, ShowCommand.class})
public final class FabricCommand {
    /** Made by the command line parser. */
    public FabricCommand() {}
}
