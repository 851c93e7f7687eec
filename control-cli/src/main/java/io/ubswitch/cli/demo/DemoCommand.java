package io.ubswitch.cli.demo;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code ubswitch demo}. */
@Command(
        name = "demo",
        description =
                "Starts a switch and two endpoints on loopback, moves data between them, and"
                        + " verifies every byte.")
public final class DemoCommand implements Callable<Integer> {
    @Spec private CommandSpec command;

    @Override
    public Integer call() throws IOException {
        new Demo(command.commandLine().getOut(), Target.class, Demo.BULK, Demo.SMALL).run();
        return ExitCode.OK;
    }
}
