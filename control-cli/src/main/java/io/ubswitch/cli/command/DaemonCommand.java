package io.ubswitch.cli.command;

import io.ubswitch.daemon.control.ControlClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that needs a running daemon. */
public abstract class DaemonCommand implements Callable<Integer> {
    @Spec private CommandSpec command;

    protected abstract void run(ControlClient daemon) throws IOException;

    /**
     * A request's arguments from keys and values in turn, without the options that were left out.
     */
    public static Map<String, Object> given(@Nullable Object... keysAndValues) {
        Map<String, Object> arguments = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            Object value = keysAndValues[i + 1];
            if (value != null) {
                arguments.put(String.valueOf(keysAndValues[i]), value);
            }
        }
        return arguments;
    }

    /** The run-dir that a command was given, or else that of the one daemon that runs. */
    public static Path runDir(CommandSpec command) throws IOException {
        return DaemonFinder.resolve(command.root().findOption(DaemonFinder.OPTION).getValue());
    }

    public static ControlClient connect(CommandSpec command) throws IOException {
        return ControlClient.connect(runDir(command));
    }

    protected ParameterException usageError(String message) {
        return new ParameterException(command.commandLine(), message);
    }

    @Override
    public final Integer call() throws IOException {
        try (ControlClient daemon = connect(command)) {
            run(daemon);
        }
        return ExitCode.OK;
    }
}
