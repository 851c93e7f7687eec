package io.ubswitch.endpoint.socket;

import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;

/** Waiting as streams do it, where a timeout and an interrupt are I/O exceptions. */
final class Waits {
    private Waits() {}

    /** One wait on a monitor that the caller holds. An interrupt stays set. */
    static void on(Object monitor, long deadlineNs, String activity) throws InterruptedIOException {
        long leftNs = deadlineNs - System.nanoTime();
        if (leftNs <= 0) {
            throw new SocketTimeoutException(activity + " timed out");
        }
        try {
            TimeUnit.NANOSECONDS.timedWait(monitor, leftNs);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(activity + " was interrupted");
        }
    }
}
