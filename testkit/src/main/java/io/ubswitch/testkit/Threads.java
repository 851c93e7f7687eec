package io.ubswitch.testkit;

/** Waiting for threads. */
final class Threads {
    private Threads() {}

    /** Waits through an interrupt, and keeps it: a test that timed out must still clean up. */
    static void join(Thread thread) {
        boolean isInterrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                isInterrupted = true;
            }
        }
        if (isInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
