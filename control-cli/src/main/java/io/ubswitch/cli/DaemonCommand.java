package io.ubswitch.cli;

import io.ubswitch.daemon.control.ControlClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that needs a running daemon. */
abstract class DaemonCommand implements Callable<Integer> {
    @Spec private CommandSpec command;

    abstract void run(ControlClient daemon) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try (ControlClient daemon = ((Main) command.root().userObject()).connect()) {
            run(daemon);
        }
        return ExitCode.OK;
    }
}
