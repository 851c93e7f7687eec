package io.ubswitch.perf.soak;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Holds the JVM's end back after Ctrl-C or SIGTERM, until the reports are written. */
final class Interruption implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final CountDownLatch done = new CountDownLatch(1);
    private final Thread hook = new Thread(this::holdBack, "soak-interruption");

    Interruption() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Asks the JVM, since the lab's own hook may kill the processes before this one has run. */
    static boolean hasCome() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException _) {
            return true;
        }
    }

    @Override
    public void close() {
        done.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // It is running, and ends now.
        }
    }

    private void holdBack() {
        try {
            if (!done.await(GRACE.toNanos(), TimeUnit.NANOSECONDS)) {
                System.err.println("ubperf: the soak did not end in time, so there is no report");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
