package io.ubswitch.lab;

/** Waiting for a process that this JVM started. */
public final class Processes {
    private Processes() {}

    /**
     * Returns the exit status, and keeps an interrupt for later. {@link Process#onExit} will not
     * do: once the process is gone, it waits for whoever has been given the same id.
     */
    public static int awaitExit(Process process) {
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    return process.waitFor();
                } catch (InterruptedException _) {
                    wasInterrupted = true;
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
