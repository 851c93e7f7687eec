package io.ubswitch.cli.doctor;

import static io.ubswitch.cli.doctor.Bytes.MIB;
import static io.ubswitch.cli.doctor.Finding.Check.DISK;
import static io.ubswitch.cli.doctor.Finding.Check.SHM;

import io.ubswitch.config.FileErrors;
import io.ubswitch.config.Medium;
import io.ubswitch.config.PortConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Whether Aeron has the shared memory, and the journal and the recorder the disk, that they need.
 */
final class SpaceChecks {
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");

    // As in docs/aeron.md.
    private static final long DRIVER_BYTES = 12 * MIB;
    private static final long LINK_BYTES = 6 * MIB;

    private static final long COMMIT_BYTES = MIB;

    /** A full flight recorder, and room for a large journal. */
    private static final long COMFORTABLE_BYTES = 128 * MIB;

    private SpaceChecks() {}

    static List<Finding> run(Volume.Finder volumes, Patient patient) {
        List<Finding> findings = new ArrayList<>();
        sharedMemoryNeeds(patient)
                .forEach(
                        (directory, bytes) -> {
                            try {
                                findings.add(
                                        checkSharedMemory(directory, volumes.of(directory), bytes));
                            } catch (IOException e) {
                                findings.add(unreadable(SHM, directory, e));
                            }
                        });
        Path state = patient.config().stateDir();
        try {
            findings.add(checkDisk(state, volumes.of(state), patient.daemon().isPresent()));
        } catch (IOException e) {
            findings.add(unreadable(DISK, state, e));
        }
        return findings;
    }

    /**
     * By directory, with a spare link for a peer that restarts. A daemon that runs has the rest.
     */
    private static Map<Path, Long> sharedMemoryNeeds(Patient patient) {
        Map<Path, Long> needs = new LinkedHashMap<>();
        Set<List<Object>> drivers = new HashSet<>();
        for (PortConfig port : patient.config().ports()) {
            if (port.medium() instanceof Medium.Aeron aeron) {
                Path directory = aeron.directory().orElse(SHARED_MEMORY);
                // By default, IPC and UDP channels have a driver each.
                boolean isApart =
                        aeron.directory().isEmpty() && aeron.listen().endpoint().isPresent();
                boolean startsDriver =
                        !aeron.isExternal() && drivers.add(List.of(directory, isApart));
                long bytes = LINK_BYTES + (startsDriver ? DRIVER_BYTES : 0);
                long before = needs.getOrDefault(directory, LINK_BYTES);
                needs.put(directory, patient.daemon().isPresent() ? before : before + bytes);
            }
        }
        return needs.isEmpty() ? Map.of(SHARED_MEMORY, 0L) : needs;
    }

    private static Finding checkSharedMemory(Path directory, Volume volume, long wantedBytes) {
        String free = directory + " has " + Bytes.text(volume.freeBytes()) + " free";
        long neededBytes = wantedBytes - LINK_BYTES;
        String fix =
                "free %s there, enlarge it (a container's --shm-size), or set 'aeron-dir'"
                        .formatted(
                                Bytes.text(
                                        Math.ceilDiv(wantedBytes - volume.freeBytes(), MIB) * MIB));
        if (wantedBytes == 0) {
            return SHM.ok(free + "; no port needs any");
        } else if (volume.freeBytes() < neededBytes) {
            return SHM.problem(free + ", but aeron ports need " + Bytes.text(neededBytes), fix);
        } else if (volume.freeBytes() < wantedBytes) {
            return SHM.warning(free + ", too little for a link whose peer restarts", fix);
        } else if (!volume.isInMemory()) {
            return SHM.warning(
                    directory + " is on a disk, whose writes will stall aeron ports",
                    "set 'aeron-dir' to a directory under " + SHARED_MEMORY);
        }
        return SHM.ok(free);
    }

    private static Finding checkDisk(Path state, Volume volume, boolean isRunning) {
        String free = state + " has " + Bytes.text(volume.freeBytes()) + " free";
        String fix = "free space there, or set 'state-dir' to another disk";
        if (volume.freeBytes() < COMMIT_BYTES) {
            return DISK.problem(free + ", so commits are refused and nothing is recorded", fix);
        } else if (!isRunning && !volume.isWritable()) {
            return DISK.warning(
                    "this user cannot make files in " + volume.existing(),
                    "run the switch as a user who can, or change 'state-dir'");
        } else if (volume.freeBytes() < COMFORTABLE_BYTES) {
            return DISK.warning(
                    free + ", and the switch may come to need " + Bytes.text(COMFORTABLE_BYTES),
                    fix);
        } else if (volume.isInMemory()) {
            return DISK.warning(
                    state + " is in memory, so a reboot loses every commit",
                    "set 'state-dir' to a directory on a disk");
        }
        return DISK.ok(free);
    }

    private static Finding unreadable(Finding.Check check, Path directory, IOException cause) {
        return check.warning(
                "cannot look at " + directory + ": " + FileErrors.reason(cause),
                "run this as the switch's user");
    }
}
