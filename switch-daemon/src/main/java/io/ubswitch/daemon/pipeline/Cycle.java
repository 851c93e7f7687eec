package io.ubswitch.daemon.pipeline;

import io.ubswitch.daemon.status.PipelineStatus;
import java.util.List;

/** What a {@link ForwardingThread} does over and over. */
interface Cycle {
    /** At a standstill, takes up these ports and this way of idling. */
    void rewire(List<PortEntry> entries, boolean neverSleeps);

    /** Waits for work if there was none lately, and does what there is. */
    void runOnce();

    /** After the last run. */
    default void finish() {}

    /** Any thread may ask. */
    PipelineStatus status();

    /** Any thread may call this. */
    void wake();
}
