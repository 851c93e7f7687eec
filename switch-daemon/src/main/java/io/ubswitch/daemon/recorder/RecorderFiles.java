package io.ubswitch.daemon.recorder;

import io.ubswitch.daemon.journal.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where the flight recorder's parts lie, and how much they may take. */
public record RecorderFiles(Path stateDir) {
    /** A part is closed once it holds this much. */
    static final int PART_BYTES = 512 << 10;

    static final int MAX_PARTS = 128;

    /** Below this the recorder leaves the disk to commits. */
    static final long RESERVE_BYTES = 4 << 20;

    /** The link that a daemon leaves in its run-dir, by which its state-dir can be found. */
    public static Path linkIn(Path runDir) {
        return runDir.resolve("state-dir");
    }

    public Path directory() {
        return stateDir.resolve("recorder");
    }

    public boolean hasHadADaemon() {
        return Files.exists(stateDir.resolve("state-dir.lock"));
    }

    public boolean isShortOfSpace() {
        return stateDir.toFile().getUsableSpace() < RESERVE_BYTES && Files.isDirectory(stateDir);
    }

    /** The parts' numbers, oldest first. */
    List<Long> parts() throws IOException {
        return Disk.list(directory()).stream()
                .map(part -> String.valueOf(part.getFileName()))
                .filter(name -> name.matches("[1-9][0-9]{0,14}"))
                .map(Long::valueOf)
                .sorted()
                .toList();
    }

    Path part(long number) {
        return directory().resolve(Long.toString(number));
    }

    /** The one file of a queue whose clock stands at zero. */
    Path queueFile(long number) {
        return part(number).resolve("19700101F.cq4");
    }
}
