package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Work;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Where the work of one or more Jetties ends: URMA's JFC. It cannot overflow, because work keeps
 * its place in its Jetty's queue until its completion is taken. Neither polling nor waiting
 * allocates.
 */
public final class CompletionQueue {
    final Driver driver;
    final Completions entries = new Completions();

    private final BooleanSupplier hasEntry = entries::hasEntry;

    CompletionQueue(Driver driver) {
        this.driver = driver;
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
