package io.ubswitch.endpoint;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Completion events: one thread sleeps here for many JFCs. Take an event, {@linkplain Jfc#rearm
 * rearm} its JFC, and poll that until it is empty. Any thread may use it, and it needs no closing.
 */
public final class Jfce {
    final Driver driver;

    private final ArrayDeque<Jfc> signalled = new ArrayDeque<>();
    private final BooleanSupplier hasEvent = this::hasEvent;

    Jfce(Driver driver) {
        this.driver = driver;
    }

    /**
     * Takes the oldest event, sleeping until there is one or the timeout passes. It allocates
     * nothing.
     *
     * @return the JFC that has completions, or null after the timeout
     * @throws IllegalStateException if the context is or becomes closed and no event is left
     */
    public @Nullable Jfc await(Duration timeout) throws InterruptedException {
        long deadlineNs = driver.nowNs() + Checks.timeoutNs(timeout);
        while (driver.await(hasEvent, deadlineNs)) {
            try (var _ = driver.hold()) {
                Jfc jfc = signalled.pollFirst();
                if (jfc != null) {
                    jfc.isSignalled = false;
                    return jfc;
                }
            }
        }
        return null;
    }

    private boolean hasEvent() {
        return !signalled.isEmpty();
    }

    /** The caller holds the driver. */
    void signal(Jfc jfc) {
        if (!jfc.isSignalled) {
            jfc.isSignalled = true;
            signalled.addLast(jfc);
        }
    }
}
