package io.ubswitch.perf.soak;

import io.ubswitch.lab.report.Units;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;

/** Prints a line now and then while a soak runs: soon at first, and then less often. */
final class Progress implements AutoCloseable {
    private final Thread thread;

    Progress(Settings settings, Tally tally, PrintWriter err) {
        long longestSeconds =
                Math.clamp(Duration.ofNanos(settings.durationNs()).toSeconds() / 60, 2, 60);
        thread =
                Thread.ofPlatform()
                        .name("soak-progress")
                        .daemon()
                        .start(() -> repeat(settings, tally, err, longestSeconds));
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private static void repeat(
            Settings settings, Tally tally, PrintWriter err, long longestSeconds) {
        try {
            for (long seconds = 2; ; seconds = Math.min(2 * seconds, longestSeconds)) {
                Thread.sleep(Duration.ofSeconds(seconds));
                List<Tally.Injection> faults = tally.injections();
                err.printf(
                        "%s of %s  operations %-8s verified %-9s failed %d  faults %d%s%n",
                        Outcome.clock(tally.nowNs()),
                        Outcome.clock(settings.durationNs()),
                        Units.COUNT.of((double) Tally.sum(tally.operations())),
                        Units.BYTES.of((double) tally.verifiedBytes()),
                        Tally.sum(tally.failures()),
                        faults.size(),
                        faults.isEmpty() ? "" : ", the last " + faults.getLast().kind());
                err.flush();
            }
        } catch (InterruptedException _) {
            // The soak has ended.
        }
    }
}
