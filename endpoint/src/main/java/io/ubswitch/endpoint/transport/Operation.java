package io.ubswitch.endpoint.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A slice or a response given to the transport. No packet of it is stored: each is written straight
 * into the link's buffer, and written again if it must be resent.
 */
public abstract class Operation {
    // The sender's own. Packets are counted from the channel's first, and never wrap.
    long firstPacket;
    long endPacket;
    int tpmsn;
    @Nullable Operation next;

    /** The bytes of transaction headers that start each packet. */
    protected abstract int headerLength();

    protected abstract long payloadLength();

    /** Writes the headers, and behind them the bytes of payload from a position on. */
    protected abstract void write(MemorySegment buffer, long at, long position, int bytes);

    /** Whether the next packet should be the last, because the rest would be discarded. */
    protected abstract boolean isAbandoned();

    /** The transport has no more use for it. */
    protected abstract void recycle();
}
