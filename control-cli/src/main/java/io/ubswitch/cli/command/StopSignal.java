package io.ubswitch.cli.command;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.ExitCode;

/**
 * Turns SIGTERM and Ctrl-C into an interrupt of the thread that made it, and into its exit code.
 */
public final class StopSignal implements AutoCloseable {
    /** For the thread to tell why it failed. */
    private static final Duration REPORT_TIME = Duration.ofSeconds(1);

    /** For a large file to reach its disk. */
    private static final Duration STOP_TIME = Duration.ofMinutes(2);

    private final Thread owner = Thread.currentThread();
    private final Thread hook = new Thread(this::onSignal, "signal");
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean hasSucceeded;

    /** Until now a signal ends the process at once. */
    public void arm() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    public void succeed() {
        hasSucceeded = true;
    }

    @Override
    public void close() {
        ended.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // The hook is running, and ends the process.
        }
    }

    /** Only a halt can replace the JVM's own code, which is 143 after SIGTERM. */
    private void onSignal() {
        owner.interrupt();
        try {
            if (ended.await(STOP_TIME.toSeconds(), TimeUnit.SECONDS) && !hasSucceeded) {
                owner.join(REPORT_TIME);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        Runtime.getRuntime().halt(hasSucceeded ? ExitCode.OK : ExitCode.SOFTWARE);
    }
}
