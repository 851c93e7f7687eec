package io.ubswitch.link;

import java.lang.foreign.MemorySegment;

/** Where a link's datagrams go: a socket, or a simulated wire. */
public interface DatagramSink {
    /** Adds a datagram to the batch. Its bytes must stay unchanged until {@link #flush}. */
    void send(MemorySegment buffer, long offset, int length);

    /** Sends the batch. */
    void flush();

    /** How many datagrams could not be sent so far. */
    default long failedDatagrams() {
        return 0;
    }

    /** The bytes in those datagrams. */
    default long failedBytes() {
        return 0;
    }
}
