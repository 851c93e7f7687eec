package io.ubswitch.perf.soak;

import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.Violation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Waits, and meanwhile looks for a reason to end the soak. */
final class Vigil {
    /** The soak cannot go on. Why is in the tally, unless it was interrupted. */
    static final class Ended extends Exception {
        private static final long serialVersionUID = 1;
    }

    /** Something that should come right by itself. */
    interface Probe {
        /** Empty once it has. */
        List<Violation> look() throws IOException;
    }

    /** Something that should succeed if it is done often enough. */
    interface Attempt {
        /** Empty if it has. The first number is 1. */
        List<Violation> make(int number) throws IOException, InterruptedException, Ended;
    }

    private static final Duration NAP = Duration.ofMillis(50);

    private final List<Member> members;
    private final Tally tally;
    private final Duration patience;
    private final BooleanSupplier isInterrupted;

    Vigil(List<Member> members, Tally tally, Duration patience, BooleanSupplier isInterrupted) {
        this.members = members;
        this.tally = tally;
        this.patience = patience;
        this.isInterrupted = isInterrupted;
    }

    /** Repeats an action until the tally's clock has reached this time. */
    void until(long endNs, Fault.Action action) throws IOException, InterruptedException, Ended {
        while (tally.nowNs() < endNs) {
            action.run();
            nap();
        }
    }

    /**
     * Waits until the probe finds nothing. What it still finds after all patience is a violation.
     */
    void await(Probe probe) throws IOException, InterruptedException, Ended {
        // Counted in naps, so that time for which the supervisor itself was stopped is left out.
        long waitedNs = 0;
        for (long lastNs = System.nanoTime(); ; nap()) {
            List<Violation> found = probe.look();
            if (found.isEmpty()) {
                return;
            }
            long nowNs = System.nanoTime();
            waitedNs += Math.min(nowNs - lastNs, patience.toNanos() / 4);
            lastNs = nowNs;
            if (waitedNs >= patience.toNanos()) {
                throw giveUp(found, patience.toSeconds() + " s");
            }
        }
    }

    /** Makes attempts until one finds nothing. What the last still finds is a violation. */
    void retry(int most, Attempt attempt) throws IOException, InterruptedException, Ended {
        for (int number = 1; ; number++) {
            List<Violation> found = attempt.make(number);
            if (found.isEmpty()) {
                return;
            } else if (number == most) {
                throw giveUp(found, most + " attempts");
            }
        }
    }

    /** Ends the soak if it was interrupted, a process has ended, or anything has been found. */
    void check() throws Ended {
        for (Member member : members) {
            try {
                member.requireAlive();
            } catch (IOException crash) {
                if (!isInterrupted.getAsBoolean()) {
                    tally.add(Check.PROCESSES.violated("%s", crash.getMessage()));
                }
            }
        }
        if (isInterrupted.getAsBoolean() || !tally.findings().isEmpty()) {
            throw new Ended();
        }
    }

    private Ended giveUp(List<Violation> found, String effort) {
        for (Violation each : found) {
            tally.add(each.check().violated("%s, after %s", each.detail(), effort));
        }
        return new Ended();
    }

    private void nap() throws InterruptedException, Ended {
        Thread.sleep(NAP);
        check();
    }
}
