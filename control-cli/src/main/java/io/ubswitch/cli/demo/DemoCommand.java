package io.ubswitch.cli.demo;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code ubswitch demo}. */
@Command(
        name = "demo",
        description =
                "Starts a switch and two endpoints on loopback, moves data between them, and"
                        + " verifies every byte.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch demo")
public final class DemoCommand implements Callable<Integer> {
    @Spec private CommandSpec command;
    @Mixin private Printer printer;

    @Override
    public Integer call() throws IOException {
        PrintWriter story =
                printer.isJson()
                        ? new PrintWriter(Writer.nullWriter())
                        : command.commandLine().getOut();
        printer.print(new Demo(story, Target.class, Demo.BULK, Demo.SMALL).run(), String::new);
        return ExitCode.OK;
    }
}
