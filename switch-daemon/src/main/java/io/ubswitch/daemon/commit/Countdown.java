package io.ubswitch.daemon.commit;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Calls back once, by the monotonic clock, which a step of the wall clock does not move. */
final class Countdown {
    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final long endNs;

    private Countdown(Duration length) {
        endNs = System.nanoTime() + length.toNanos();
    }

    /** The call may come just after {@link #cancel}, so it is told which countdown ended. */
    static Countdown start(Duration length, Consumer<Countdown> atEnd) {
        var countdown = new Countdown(length);
        Thread.ofPlatform().name("countdown").daemon().start(() -> countdown.run(atEnd));
        return countdown;
    }

    private void run(Consumer<Countdown> atEnd) {
        try {
            if (!cancelled.await(endNs - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                atEnd.accept(this);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts a countdown", e);
        }
    }

    /** Rounded up. */
    long secondsLeft() {
        return Math.ceilDiv(Math.max(0, endNs - System.nanoTime()), TimeUnit.SECONDS.toNanos(1));
    }

    void cancel() {
        cancelled.countDown();
    }
}
