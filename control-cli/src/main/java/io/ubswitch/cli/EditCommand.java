package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Key;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that makes one edit: as a commit of its own, or as a line of a batch. */
abstract class EditCommand implements Callable<Integer> {
    @Spec private CommandSpec command;
    @Mixin private Changes changes;

    /** What the arguments ask for. It shares nothing that the next parse changes. */
    abstract Edit edit();

    /** Returns once what the commit has set in motion is over. */
    void awaitEffect(ControlClient daemon) throws IOException {}

    @Override
    public final Integer call() throws IOException {
        List<Edit> edits = List.of(edit());
        try (ControlClient daemon = DaemonCommand.connect(command)) {
            changes.commit(daemon, edits);
            if (!changes.isDryRun()) {
                awaitEffect(daemon);
            }
        }
        return ExitCode.OK;
    }

    /** The values of the options that {@link KeyOptions} made for these keys. */
    Map<String, String> keyValues(List<Key> keys) {
        try {
            return KeyOptions.given(command, keys);
        } catch (InvalidValueException e) {
            throw usageError(String.valueOf(e.getMessage()));
        }
    }

    /** Empty only if the option was left out, since that can mean every port. */
    List<String> portList(String option, @Nullable List<String> ports) {
        if (ports != null && ports.isEmpty()) {
            throw usageError(option + " names no port; name at least one");
        }
        return ports == null ? List.of() : List.copyOf(ports);
    }

    ParameterException usageError(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
