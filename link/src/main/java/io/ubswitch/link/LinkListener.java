package io.ubswitch.link;

import java.lang.foreign.MemorySegment;

/** What a link tells its owner, on the owner's thread. */
public interface LinkListener {
    /**
     * A frame arrived whose length agrees with its PLENGTH. It lies within the datagram just passed
     * in, and is valid for as long as that is.
     *
     * @param credit what to {@link Link#release} on the frame's lane; amounts may be added up. It
     *     is 0 on a link that has no flow control.
     */
    void onFrame(MemorySegment buffer, long offset, int length, int credit);

    /** As {@link #onFrame}, for a frame in the link's own memory, valid only during this call. */
    default void onReassembledFrame(MemorySegment buffer, long offset, int length, int credit) {
        onFrame(buffer, offset, length, credit);
    }

    /** A datagram from the peer's address was not of the form that this link carries. */
    default void onMalformedDatagram(int length) {}

    /** The same, on a link where the datagram should have been one frame. */
    default void onMalformedFrame(MemorySegment buffer, long offset, int length) {
        onMalformedDatagram(length);
    }

    /** A datagram was of a kind or a size that this link does not carry. */
    default void onMisfit(int length, Misfit misfit) {}

    /** Frames that {@link Link#send} took could not be sent, and will not be tried again. */
    default void onFramesLost(int frames, long bytes) {}

    /** A session began. */
    default void onUp() {}

    /**
     * The peer of a link that is up stopped answering, or answers again. Nothing is lost yet, but
     * traffic that has another way should take it.
     */
    default void onQuiet(boolean isQuiet) {}

    /** {@link Link#isPeerDraining} has changed on a link that is up. */
    default void onPeerDrain() {}

    /** Whether frames wait for this very link, so that a peer that drains should wait too. */
    default boolean hasBacklog() {
        return false;
    }

    /** The session ended; frames that were on their way are lost. */
    default void onDown(DownCause cause) {}
}
