package io.ubswitch.endpoint;

import io.ubswitch.endpoint.internal.Checks;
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
    private boolean isWoken;

    Jfce(Driver driver) {
        this.driver = driver;
    }

    /**
     * Takes the oldest event, sleeping until there is one or the timeout passes. It allocates
     * nothing.
     *
     * @return the JFC that has completions, or null after the timeout or a {@link #wake}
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
                if (isWoken) {
                    isWoken = false;
                    return null;
                }
            }
        }
        return null;
    }

    /** Ends one {@link #await} that finds no event: one in progress, or else the next. */
    public void wake() {
        try (var _ = driver.hold()) {
            isWoken = true;
        }
    }

    private boolean hasEvent() {
        return isWoken || !signalled.isEmpty();
    }

    /** The caller holds the driver. */
    void signal(Jfc jfc) {
        if (!jfc.isSignalled) {
            jfc.isSignalled = true;
            signalled.addLast(jfc);
        }
    }
}
