package io.ubswitch.cli.lab;

import io.ubswitch.cli.Examples;
import picocli.CommandLine.Command;

/** {@code ubswitch lab}. */
@Command(
        name = "lab",
        description = "Runs a whole fabric from one file, folder or generator.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch lab run fat-tree:4 --virtual",
        subcommands = {RunCommand.class})
public final class LabCommand {}
