package io.ubswitch.cli.command;

import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.NoDaemonException;
import io.ubswitch.lab.up.LabHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds the daemons of labs by their names. */
final class LabDaemons {
    static final String PREFIX = "lab:";

    private LabDaemons() {}

    /** The run-dir that {@code lab:SWITCH} or {@code lab:LAB/SWITCH} means. */
    static Path runDirOf(String reference) throws IOException {
        LabHome home = LabHome.forThisUser();
        String[] parts = reference.substring(PREFIX.length()).split("/", 2);
        String lab = home.choose(parts.length == 2 ? parts[0] : null);
        String name = parts[parts.length - 1];
        Path runDir = home.runDirOf(lab, name);
        if (name.isEmpty() || !Files.isDirectory(runDir)) {
            throw new NoDaemonException(
                    "lab %s has no daemon called %s; 'ubswitch lab status' lists those that it has"
                            .formatted(lab, Values.quote(name)));
        }
        return runDir;
    }

    /** The directories that hold their run-dirs. */
    static List<Path> roots() {
        LabHome home = LabHome.forThisUser();
        try {
            return home.names().stream().map(home::switchesOf).toList();
        } catch (IOException _) {
            return List.of(); // Whatever is wrong there, this command did not ask for a lab.
        }
    }
}
