package io.ubswitch.daemon;

import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.status.Syndrome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the process ends: with 0 after SIGTERM or SIGINT, and at once with 1 after an uncaught
 * exception on any thread. It always ends by halting, since the JVM's own status after SIGTERM is
 * 143.
 */
final class Lifecycle {
    /** Covers the drain of a commit that is under way, and then that of the stop itself. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(15);

    private final Hangups hangups = Hangups.catchAll();
    private volatile @Nullable Daemon daemon;

    private Lifecycle() {}

    static Lifecycle install() {
        Lifecycle lifecycle = new Lifecycle();
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(lifecycle::onSignal, "signal"));
        } catch (IllegalStateException _) {
            exit(0); // The signal has come already.
        }
        Thread.setDefaultUncaughtExceptionHandler(lifecycle::crash);
        return lifecycle;
    }

    static void exit(int status) {
        System.out.flush();
        System.err.flush();
        Runtime.getRuntime().halt(status);
    }

    /** A SIGHUP that came during the start is acted on now. */
    void runUntilSignal(Daemon started) throws InterruptedException {
        daemon = started;
        while (true) {
            hangups.awaitNext();
            started.reload();
        }
    }

    void reportFailedStart(String message, Syndrome syndrome) {
        exitIfStartWasCutShort();
        System.err.println(message + "\n" + Syndromes.pointer(syndrome));
    }

    void crash(Thread thread, Throwable error) {
        try {
            exitIfStartWasCutShort();
            System.err.println(
                    "ubswitchd: stopping after an internal error in thread " + thread.getName());
            error.printStackTrace(System.err);
        } finally {
            exit(1);
        }
    }

    /** A start that is under way is simply abandoned: what is stored is safe at every moment. */
    private void onSignal() {
        Daemon running = daemon;
        try {
            if (running != null
                    && !Thread.ofPlatform().name("stop").start(running::close).join(STOP_TIMEOUT)) {
                System.err.println(
                        "ubswitchd: could not stop cleanly in " + STOP_TIMEOUT.toSeconds() + " s");
                exit(1);
            }
        } catch (InterruptedException e) {
            crash(Thread.currentThread(), e);
        }
        exit(0);
    }

    /** Libraries refuse to initialise once the JVM is shutting down, which is no failure. */
    private void exitIfStartWasCutShort() {
        if (daemon == null) {
            try {
                Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            } catch (IllegalStateException _) {
                exit(0);
            }
        }
    }
}
