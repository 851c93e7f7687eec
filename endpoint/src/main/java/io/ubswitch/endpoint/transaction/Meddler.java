package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.status.Syndrome;

/** The places where the test kit makes trouble for an endpoint. Outside tests there is none. */
public interface Meddler {
    /** A request has been posted, and has not started. */
    void onPosted(Work work);

    /** Returns true to keep a request that could start, and release it to the outlet later. */
    boolean holds(Work work, Work.Outlet outlet);

    /** All the outlet's work has completed, also what was held. */
    void onFlushed(Work.Outlet outlet);

    /** An access has passed every check. Returns why it is refused all the same, or NONE. */
    Syndrome onAccess(Region region);

    /** Whether a message that has a receive waiting is told that there is none. */
    boolean hidesReceive();

    /** Whether the data for a Read goes as poison. */
    boolean poisonsRead();

    /** Runs the timers, and returns the next deadline. */
    long poll(long nowNs);
}
