package io.ubswitch.lab.up;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Names one process for good. A pid alone does not, since the kernel hands it out again. */
record ProcessId(long pid, long startTicks, String boot) {
    /** Counted from the state, which follows the command's name in {@code /proc/PID/stat}. */
    private static final int START_FIELD = 19;

    /** Empty if it has ended, even if its parent has not collected it yet. */
    static Optional<ProcessId> of(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
            return fields[0].equals("Z")
                    ? Optional.empty()
                    : Optional.of(new ProcessId(pid, Long.parseLong(fields[START_FIELD]), boot));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    static ProcessId fromJson(JsonObject json) {
        return new ProcessId(json.number("pid"), json.number("start_ticks"), json.text("boot_id"));
    }

    Map<String, Object> toJson() {
        return Json.object("pid", pid, "start_ticks", startTicks, "boot_id", boot);
    }

    boolean isAlive() {
        return of(pid).filter(this::equals).isPresent();
    }

    /** Empty unless the pid still names this very process. */
    Optional<ProcessHandle> handle() {
        return ProcessHandle.of(pid).filter(_ -> isAlive());
    }

    boolean endsWithin(Duration limit) {
        long startNs = System.nanoTime();
        while (isAlive() && System.nanoTime() - startNs < limit.toNanos()) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return !isAlive();
    }
}
