package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.status.Syndrome;
import org.jspecify.annotations.Nullable;

/** The transaction layer's state for one conduit, as the transport sees it. */
public interface ConduitUser {
    /** The result of {@link #onPacket} when a plain acknowledgement will do. */
    int ACCEPTED = 0;

    /** The result for a refusal that the transport is to report, in the codes of an RTPH. */
    static int refusal(int rspst, int rspinfo) {
        return rspst << Byte.SIZE | rspinfo;
    }

    /** The next thing to send on one of the conduit's channels. */
    @Nullable Operation nextOperation(int channel);

    /** Whether a packet can be taken now. */
    boolean hasRoom();

    /** Takes a data packet. An RTP channel delivers each once, and in order. */
    int onPacket(Packet packet, int channel);

    /** The peer has no more use for a sequence context that this side keeps. */
    void onContextReleased(int scid);

    /** Runs timers, and returns the next deadline. */
    long tick();

    /** Whether work would fail if the conduit ended. */
    boolean hasWork();

    /** Whether anything at all would be lost if the conduit were forgotten. */
    boolean hasState();

    /** Whether the peer owes a response or the rest of an operation. */
    boolean awaitsPeer();

    /** Counts one more period for all that awaits the peer, and returns the most that any has. */
    int countWaitingPeriod();

    /** The conduit ended, or could not be set up. */
    void onFailure(Syndrome cause);

    /** Without a channel: this side's work fails, but the peer is not told, so its state stays. */
    void onLoss(Syndrome cause);
}
