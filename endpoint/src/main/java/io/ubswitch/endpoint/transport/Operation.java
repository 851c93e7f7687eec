package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.network.Route;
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

    /** A transport response has refused it, so its last packet goes again as a fake one. */
    boolean isRefused;

    /** The bytes of transaction headers that start a packet. */
    protected abstract int headerLength(boolean isLast);

    protected abstract long payloadLength();

    /** Writes the headers, and behind them the bytes of payload from a position on. */
    protected abstract void write(
            MemorySegment buffer, long at, long position, int bytes, boolean isLast);

    /** Whether the next packet should be the last, because the rest would be discarded. */
    protected abstract boolean isAbandoned();

    /** Chooses its way, where no channel does. */
    protected abstract void steer(Route route);

    /** The transport has done what it can: RTP has its acknowledgement, the others have sent it. */
    protected void onDelivered() {}

    /** A transport response gave its result, here in the codes of an ATAH. */
    protected void onStatus(int rspst, int rspinfo) {}

    /** The transport has no more use for it. */
    protected abstract void recycle();
}
