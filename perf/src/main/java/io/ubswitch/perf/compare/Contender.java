package io.ubswitch.perf.compare;

import io.ubswitch.perf.cli.WarmUp;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** An {@link Entrant}, started and ready for one row's work. */
interface Contender extends AutoCloseable {
    /** How to start one. */
    interface Starter {
        Contender start(Cpus cpus) throws IOException;
    }

    /** This machine lacks a program or a right. That skips a contender, and is no failure. */
    final class UnavailableException extends IOException {
        private static final long serialVersionUID = 1;

        UnavailableException(String reason) {
            super(reason);
        }
    }

    /** Unmeasured work before each turn, which refills the caches and opens the windows. */
    long LEAD_IN_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Runs until its speed is steady. */
    void warmUp(WarmUp warmUp) throws IOException;

    /** Begins a turn. */
    default void wake() throws IOException {}

    Sample measure(long durationNs) throws IOException;

    /** Ends a turn, and leaves the cores to the others. */
    default void rest() throws IOException {}

    /** That of an outside program, if it tells. */
    default Optional<String> version() {
        return Optional.empty();
    }

    @Override
    void close() throws IOException;
}
