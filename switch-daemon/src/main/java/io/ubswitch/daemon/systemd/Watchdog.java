package io.ubswitch.daemon.systemd;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Asks the forwarding threads for a sign of life, often enough for the manager's watchdog. */
final class Watchdog implements Runnable {
    /** A pause and a wait for an answer then take half the timeout, as systemd advises. */
    private static final int PARTS_OF_TIMEOUT = 4;

    /** Hears the outcome of each question. */
    interface Listener {
        void onChecked(boolean makesProgress);
    }

    private final Duration interval;
    private final Predicate<Duration> answersWithin;
    private final Listener listener;

    Watchdog(Duration timeout, Predicate<Duration> answersWithin, Listener listener) {
        this.interval = timeout.dividedBy(PARTS_OF_TIMEOUT);
        this.answersWithin = answersWithin;
        this.listener = listener;
    }

    /** The timeout that the manager set for this very process, as in sd_watchdog_enabled(3). */
    static Optional<Duration> timeout(Map<String, String> environment) {
        String micros = environment.getOrDefault("WATCHDOG_USEC", "");
        String ownPid = Long.toString(ProcessHandle.current().pid());
        return micros.matches("[1-9][0-9]{0,14}")
                        && environment.getOrDefault("WATCHDOG_PID", ownPid).equals(ownPid)
                ? Optional.of(Duration.of(Long.parseLong(micros), ChronoUnit.MICROS))
                : Optional.empty();
    }

    /** Runs until it is interrupted. */
    @Override
    public void run() {
        try {
            while (true) {
                listener.onChecked(answersWithin.test(interval));
                Thread.sleep(interval);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
