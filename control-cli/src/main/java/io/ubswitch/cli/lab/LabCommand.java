package io.ubswitch.cli.lab;

import picocli.CommandLine.Command;

/** {@code ubswitch lab}. */
@Command(
        name = "lab",
        description = "Runs a whole fabric from one file, folder or generator.",
        subcommands = {RunCommand.class})
public final class LabCommand {}
