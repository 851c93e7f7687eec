package io.ubswitch.perf.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.OptionalLong;

/**
 * Runs a test unmeasured until its code is compiled. Short runs, rather than one long one, also
 * warm the code that starts and ends a run.
 *
 * @param fixedNs how long to run; if absent, until the compilers rest
 */
public record WarmUp(OptionalLong fixedNs) {
    /** The test. */
    public interface Trial {
        /** Runs for this long, and returns {@link #compilingMs} summed over its processes. */
        long run(long durationNs) throws IOException;
    }

    /** A run that is short, but long enough to tell its rate. */
    public static final long SLICE_NS = MILLISECONDS.toNanos(200);

    private static final long LIMIT_NS = SECONDS.toNanos(15);
    private static final long RESTING_MS_PER_SLICE = 10;

    /** A compilation counts only when it ends, so one quiet slice proves little. */
    private static final int QUIET_SLICES = 5;

    /** The time that this JVM has spent compiling. */
    public static long compilingMs() {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return compiler == null ? 0 : compiler.getTotalCompilationTime();
    }

    public void run(Trial trial) throws IOException {
        long endNs = System.nanoTime() + fixedNs.orElse(LIMIT_NS);
        long compiledMs = 0;
        int quietSlices = 0;
        while (fixedNs.isPresent() || quietSlices < QUIET_SLICES) {
            long leftNs = endNs - System.nanoTime();
            if (leftNs <= 0) {
                return;
            }
            long earlierMs = compiledMs;
            compiledMs = trial.run(Math.min(SLICE_NS, leftNs));
            quietSlices = compiledMs - earlierMs <= RESTING_MS_PER_SLICE ? quietSlices + 1 : 0;
        }
    }
}
