package io.ubswitch.daemon.inspect;

import io.ubswitch.forwarding.observe.Watch;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * One client's capture or live trace. Its ring is read only when the client asks, on the client's
 * own thread, so a client that stops asking costs nothing but its own frames.
 *
 * @param what "capture" or "live trace"
 */
record WatchSession(String what, String user, Watch watch, Viewer viewer, long count) {
    /** A daemon that is stopping waits for the request in progress. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(100);

    /** Being woken would cost the forwarding threads a system call. */
    private static final Duration NAP = Duration.ofMillis(4);

    /** Waits briefly for frames, and returns a page that may be empty. */
    Map<String, Object> read() {
        long before = viewer.frames();
        long endNs = System.nanoTime() + LONGEST_WAIT.toNanos();
        boolean isDone = fillPage();
        while (!isDone && viewer.frames() == before && System.nanoTime() - endNs < 0) {
            LockSupport.parkNanos(NAP.toNanos());
            isDone = fillPage();
        }
        Map<String, Object> page = viewer.takePage(isDone);
        page.put("frames", viewer.frames());
        page.put("lost", watch.lost());
        page.put("done", isDone);
        return page;
    }

    /** Returns true if there will never be more. */
    private boolean fillPage() {
        boolean hadExpired = watch.hasExpired();
        boolean hasMore = true;
        while (hasMore && viewer.hasRoom()) {
            hasMore = watch.next(viewer::add);
        }
        return viewer.frames() >= count || (hadExpired && !hasMore);
    }
}
