package io.ubswitch.endpoint.channel;

import java.lang.foreign.MemorySegment;

/** Hears of each put that reaches a receive mapping, as an interrupt handler would. */
@FunctionalInterface
public interface WriteListener {
    /**
     * Runs once the put is in memory and before the next is, on whichever thread drives the
     * channel. It must be quick and must not use the channel. If it throws, the member stops.
     *
     * @param memory the whole mapping, read-only
     * @param length of the put, or of a part: a put of over 8 bytes may come in several
     */
    void onWrite(MemorySegment memory, long offset, int length);
}
