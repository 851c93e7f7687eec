package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Alarms;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Work;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A completion queue, where the work of one or more Jetties ends. Work keeps its place in its
 * Jetty's queue until its completion is taken, so none is ever lost. Neither polling nor waiting
 * allocates. Any thread may use it, and it needs no closing.
 */
public final class Jfc {
    final Driver driver;
    final Completions entries;

    /** Whether it waits in its JFCE. */
    boolean isSignalled;

    private final BooleanSupplier hasEntry;
    private Alarms.@Nullable Alarm alarm;

    Jfc(Driver driver, Completions entries) {
        this.driver = driver;
        this.entries = entries;
        hasEntry = entries::hasEntry;
    }

    /** Sends its events to a JFCE, and arms it: the next completion raises one. */
    public Jfc signalTo(Jfce events) {
        return signalTo(events, 1, Duration.ZERO);
    }

    /**
     * The same, but an event waits for so many completions, or for so long after the first. A
     * failure, and a message that is {@link Jfs#SOLICITED}, raise it at once.
     *
     * @return this JFC
     * @throws IllegalStateException if it has a JFCE already
     */
    public Jfc signalTo(Jfce events, int count, Duration delay) {
        Checks.within("the count of an event", count, 1, Integer.MAX_VALUE);
        long delayNs = Checks.timeoutNs(delay);
        if (!events.driver.equals(driver)) {
            throw new IllegalArgumentException("the JFCE belongs to another context");
        }
        try (var _ = driver.hold()) {
            if (alarm != null) {
                throw new IllegalStateException("the JFC has a JFCE already");
            }
            alarm =
                    driver.engine()
                            .alarms()
                            .watch(entries, count, delayNs, () -> events.signal(this));
            rearm(false);
        }
        return this;
    }

    /**
     * Asks for one more event. Completions that are waiting count towards it.
     *
     * @param solicitedOnly whether only a later failure or solicited message raises it
     * @throws IllegalStateException if it has no JFCE
     */
    public void rearm(boolean solicitedOnly) {
        try (var _ = driver.hold()) {
            driver.requireOpen();
            if (alarm == null) {
                throw new IllegalStateException("call signalTo(...) before rearm(...)");
            }
            alarm.arm(solicitedOnly);
            driver.wake();
        }
    }

    /**
     * Takes the oldest completion, if there is one. In a caller-driven context, a poll that finds
     * the queue empty first sends what was posted and handles what has arrived.
     *
     * @return whether {@code into} was filled
     * @throws IllegalStateException if the context is closed and no completion is left
     */
    public boolean poll(Completion into) {
        requireNonNull(into, "into");
        driver.beforePoll(entries);
        return take(into);
    }

    /**
     * Takes the oldest completion, sleeping until there is one or the timeout passes.
     *
     * @return whether {@code into} was filled
     * @throws IllegalStateException if the context is or becomes closed and no completion is left
     */
    public boolean await(Completion into, Duration timeout) throws InterruptedException {
        long timeoutNs = Checks.timeoutNs(timeout);
        if (poll(into)) {
            return true;
        }
        long deadlineNs = driver.nowNs() + timeoutNs;
        while (driver.await(hasEntry, deadlineNs)) {
            if (take(into)) {
                return true;
            }
        }
        return false;
    }

    private boolean take(Completion into) {
        if (!entries.hasEntry()) {
            return false;
        }
        try (var _ = driver.hold()) {
            Work work = entries.poll();
            if (work == null) {
                return false;
            }
            into.fill(work);
            work.recycle();
            return true;
        }
    }
}
