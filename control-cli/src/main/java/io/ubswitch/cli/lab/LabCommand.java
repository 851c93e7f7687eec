package io.ubswitch.cli.lab;

import io.ubswitch.cli.command.Examples;
import picocli.CommandLine.Command;

/** {@code ubswitch lab}. */
@Command(
        name = "lab",
        description = "Runs a whole fabric from one file, folder or generator.",
        footerHeading = Examples.HEADING,
        footer = {"  ubswitch lab up leaf-spine:4x2", "  ubswitch lab run fat-tree:4 --virtual"},
        subcommands = {
            UpCommand.class,
            StatusCommand.class,
            LinkCommand.class,
            DownCommand.class,
            RunCommand.class
        })
public final class LabCommand {}
