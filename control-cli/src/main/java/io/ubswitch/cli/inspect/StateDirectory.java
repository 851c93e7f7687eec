package io.ubswitch.cli.inspect;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.DefaultDirectories;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.NoDaemonException;
import io.ubswitch.daemon.recorder.RecorderFiles;
import io.ubswitch.status.Syndrome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The ways to find the state-dir of a daemon that may be dead. */
final class StateDirectory {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "The daemon's state-dir. Default: the one that its run-dir leads to.")
    private @Nullable Path given;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The daemon's config file, which names its state-dir.")
    private @Nullable Path config;

    Path find() throws IOException {
        if (given != null && config != null) {
            throw new ParameterException(
                    command.commandLine(), "give --state-dir or --config, not both");
        } else if (given != null) {
            return given;
        } else if (config != null) {
            return namedIn(config);
        }
        Path runDir;
        try {
            runDir = DaemonCommand.runDir(command);
        } catch (NoDaemonException _) {
            return onlyOneInItsDefaultPlace();
        }
        return behind(runDir);
    }

    private static Path namedIn(Path file) throws CommandException {
        try {
            return ConfigReader.read(file).stateDir();
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.CONFIG_INVALID);
        }
    }

    /** A service manager removes the run-dir of a daemon that has stopped. */
    private static Path behind(Path runDir) throws IOException {
        Path link = RecorderFiles.linkIn(runDir);
        if (Files.isSymbolicLink(link)) {
            return Files.readSymbolicLink(link);
        }
        Path whole = runDir.toAbsolutePath().normalize();
        for (DefaultDirectories defaults : DefaultDirectories.ofThisUserAndTheSystem()) {
            if (defaults.runRoot().equals(whole.getParent())) {
                return defaults.stateRoot().resolve(defaults.runRoot().relativize(whole));
            }
        }
        throw new CommandException(
                Syndrome.INPUT_FAILED,
                "%s does not lead to a state-dir, or this user may not read it; give --state-dir or --config"
                        .formatted(runDir));
    }

    private static Path onlyOneInItsDefaultPlace() throws CommandException {
        List<String> roots = new ArrayList<>();
        List<File> all = new ArrayList<>();
        for (DefaultDirectories defaults : DefaultDirectories.ofThisUserAndTheSystem()) {
            roots.add(defaults.stateRoot().toString());
            File[] found = defaults.stateRoot().toFile().listFiles(StateDirectory::hasRecorder);
            Arrays.stream(found == null ? new File[0] : found).sorted().forEach(all::add);
        }
        if (all.isEmpty()) {
            throw new NoDaemonException(
                    "no daemon is running, and none has left a flight recorder under %s; give --state-dir or --config"
                            .formatted(String.join(" or ", roots)));
        } else if (all.size() > 1) {
            throw new CommandException(
                    Syndrome.DAEMON_AMBIGUOUS,
                    "several switches have a flight recorder; choose one with --state-dir: "
                            + String.join(", ", all.stream().map(File::toString).toList()));
        }
        return all.getFirst().toPath();
    }

    private static boolean hasRecorder(File stateDir) {
        return Files.isDirectory(new RecorderFiles(stateDir.toPath()).directory());
    }
}
