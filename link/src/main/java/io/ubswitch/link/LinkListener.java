package io.ubswitch.link;

import java.lang.foreign.MemorySegment;

/** What a link tells its owner, on the owner's thread. */
public interface LinkListener {
    /**
     * A frame arrived whose length agrees with its PLENGTH. Its bytes are valid during this call,
     * or for as long as the datagram's if {@code buffer} is the one that the datagram came in.
     *
     * @param credit what to {@link Link#release} on the frame's lane; amounts may be added up. It
     *     is 0 on a link that has no flow control.
     */
    void onFrame(MemorySegment buffer, long offset, int length, int credit);

    /** A datagram that should have been exactly one frame was not. */
    default void onMalformedFrame() {}

    /** Frames that {@link Link#send} took could not be sent, and will not be tried again. */
    default void onFramesLost(int frames, long bytes) {}

    /** A session began. */
    default void onUp() {}

    /** The session ended; frames that were on their way are lost. */
    default void onDown(DownCause cause) {}
}
