package io.ubswitch.daemon.pipeline;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import net.openhft.affinity.Affinity;
import net.openhft.affinity.lockchecker.FileLockBasedLockChecker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pins a thread with OpenHFT Affinity. Its {@code AffinityLock} is passed over: that moves CPU 0 to
 * CPU 1, and only logs when a CPU is missing.
 */
final class CpuPin {
    private static final Logger LOG = LoggerFactory.getLogger(CpuPin.class);

    private CpuPin() {}

    static void pinCurrentThread(int cpu) throws IOException {
        if (!Affinity.isJNAAvailable()) {
            throw new IOException(
                    "cannot pin a thread to CPU %d: JNA did not load; give it a directory that it"
                                    .formatted(cpu)
                            + " may write to and execute from, with -Djna.tmpdir");
        }
        var wanted = new BitSet();
        wanted.set(cpu);
        try {
            Affinity.setAffinity(wanted);
        } catch (IllegalStateException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IOException(unavailable(cpu), e);
        }
        if (!Affinity.getAffinity().equals(wanted)) {
            throw new IOException(unavailable(cpu));
        }
        warnIfTaken(cpu);
    }

    /** Sharing a CPU is slow but sound, and a small host leaves no choice, so it is not refused. */
    private static void warnIfTaken(int cpu) {
        String pid = Long.toString(ProcessHandle.current().pid());
        try {
            if (!FileLockBasedLockChecker.getInstance().obtainLock(cpu, 0, pid)) {
                LOG.warn("CPU {} is taken: another process has pinned a thread to it", cpu);
            }
        } catch (IOException failure) {
            LOG.debug("cannot tell whether CPU {} is taken", cpu, failure);
        }
    }

    private static String unavailable(int cpu) {
        return "CPU %d is not available%s; change cpus".formatted(cpu, allowedCpus());
    }

    private static String allowedCpus() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("Cpus_allowed_list:"))
                    .map(line -> " (this process runs on " + line.split("\\s+", 2)[1] + ")")
                    .findFirst()
                    .orElse("");
        } catch (IOException _) {
            return "";
        }
    }
}
