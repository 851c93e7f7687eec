package io.ubswitch.cli.command;

import io.ubswitch.config.DefaultDirectories;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.NoDaemonException;
import io.ubswitch.status.Syndrome;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the daemon that a command means. */
public final class DaemonFinder {
    public static final String OPTION = "--run-dir";

    private static final String VARIABLE = "UBSWITCH_RUN_DIR";

    private DaemonFinder() {}

    /** The run-dir that the value of {@link #OPTION} means, or with none, the only daemon's. */
    public static Path resolve(@Nullable Path given) throws IOException {
        Path chosen = given != null ? given : find();
        return chosen.toString().startsWith(LabDaemons.PREFIX)
                ? LabDaemons.runDirOf(chosen.toString())
                : chosen;
    }

    private static Path find() throws IOException {
        try {
            return find(System.getenv(), DefaultDirectories.forThisUser().runRootsToSearch());
        } catch (NoDaemonException none) {
            List<Path> labs = LabDaemons.roots();
            if (labs.isEmpty()) {
                throw none;
            }
            return find(Map.of(), labs);
        }
    }

    public static Path find(Map<String, String> environment, List<Path> roots) throws IOException {
        String chosen = environment.getOrDefault(VARIABLE, "");
        if (!chosen.isEmpty()) {
            try {
                return Path.of(chosen);
            } catch (InvalidPathException e) {
                throw new CommandException(
                        Syndrome.VALUE_INVALID,
                        VARIABLE + " is not a path in this locale; use ASCII, or set LANG=C.UTF-8",
                        e);
            }
        }
        List<Path> running = new ArrayList<>();
        for (Path root : roots) {
            File[] directories = root.toFile().listFiles(File::isDirectory);
            for (File directory : directories == null ? new File[0] : directories) {
                if (mayHaveDaemon(directory.toPath())) {
                    running.add(directory.toPath());
                }
            }
        }
        if (running.isEmpty()) {
            throw new NoDaemonException(
                    "no daemon is running under %s; start ubswitchd, or give its run-dir with --run-dir or %s"
                            .formatted(join(roots), VARIABLE));
        } else if (running.size() > 1) {
            // Guessing could change the wrong switch.
            throw new CommandException(
                    Syndrome.DAEMON_AMBIGUOUS,
                    "several daemons are running; choose one with --run-dir: "
                            + join(running.stream().sorted().toList()));
        }
        return running.getFirst();
    }

    /** A directory that this user may not enter counts, so that the user is told as much. */
    private static boolean mayHaveDaemon(Path runDir) {
        try {
            ControlClient.connect(runDir).close();
            return true;
        } catch (IOException e) {
            return !(e instanceof NoDaemonException);
        }
    }

    private static String join(List<Path> paths) {
        return paths.stream().map(Path::toString).collect(Collectors.joining(", "));
    }
}
