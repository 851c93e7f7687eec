package io.ubswitch.endpoint.transport;

import io.ubswitch.status.Syndrome;
import org.jspecify.annotations.Nullable;

/** The transaction layer's state for one peer, as the transport sees it. */
public interface ChannelUser {
    /** The next thing to send, on a channel that is set up. */
    @Nullable Operation nextOperation();

    /** Whether a packet can be taken now. If not, the peer has to send it again. */
    boolean hasRoom();

    /** Takes a data packet: each once, and in order. */
    void onPacket(Packet packet);

    /** Runs timers, and returns the next deadline. */
    long tick(long nowNs);

    /** Whether work would fail if the channel ended. */
    boolean hasWork();

    /** Whether the peer owes a response or the rest of an operation. */
    boolean awaitsPeer();

    /** The channel ended, or could not be set up. */
    void onFailure(Syndrome cause);
}
