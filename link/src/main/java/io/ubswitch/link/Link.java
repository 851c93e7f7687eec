package io.ubswitch.link;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames over one hop. One thread owns a link whole; in each duty cycle it passes in what
 * arrived, sends what it can, and calls {@link #flush}.
 */
public interface Link {
    /** The deadline of a link that waits for nothing. Time is counted from zero or above. */
    long NO_DEADLINE = Long.MAX_VALUE;

    /** Whether frames can cross: the Normal state of §4.2. */
    boolean isUp();

    /** The number of virtual lanes in use, which are numbered from 0. Any thread may ask. */
    int laneCount();

    /** What the peer advertised of itself, while the link is up. Any thread may ask. */
    default Neighbour neighbour() {
        return Neighbour.UNKNOWN;
    }

    /**
     * The size of a full datagram on a link that is up and probes its path, or else 0. Any thread
     * may ask.
     */
    default int pathBytes() {
        return 0;
    }

    /** Whether frames go on beyond the peer, so that this is not their last hop. */
    default boolean leadsToSwitch() {
        return neighbour().isSwitch();
    }

    /** Takes one datagram from the peer and tells the listener of the frames that it completes. */
    void onDatagram(MemorySegment buffer, long offset, int length);

    /** Reports that nothing listens at the peer's address. */
    void onPeerUnreachable();

    /** Why this link could never send the frame, or null if it could. */
    default @Nullable Misfit misfit(MemorySegment buffer, long offset, int frameLength) {
        return null;
    }

    /** Whether a frame of any length would fit, credit aside. If not, no lane need be tried. */
    default boolean hasRoom() {
        return true;
    }

    /** Whether the link is up and has the credit and the room for a frame of this length. */
    boolean canSend(int lane, int frameLength);

    /**
     * Sends a frame that {@link #canSend} allowed, on the lane that its LPH names. The bytes must
     * stay unchanged until the next {@link #flush}.
     */
    void send(MemorySegment buffer, long offset, int frameLength);

    /** The memory that {@link #claim} points into. */
    MemorySegment sendBuffer();

    /**
     * The offset at which to build a frame that {@link #canSend} allowed, which saves the copy that
     * {@link #send} makes. The next call on this link must be {@link #commit}.
     */
    long claim(int frameLength);

    /** Sends the frame just built, whose length is the one claimed. */
    void commit(int frameLength);

    /** Gives back the credit that frames came with, once they have left this node's storage. */
    void release(int lane, int credit);

    /** The credit that was handed out with frames, and has not been released. */
    default int heldCredit(int lane) {
        return 0;
    }

    /** Whether the peer has yet to acknowledge something that was flushed. */
    default boolean awaitsAck() {
        return false;
    }

    /**
     * Asks the peer, if the link has a way to, to send by other links where it can; or ends that.
     * Frames still cross both ways. It holds for later sessions too.
     */
    default void setDraining(boolean isDraining) {}

    /** Whether this end drains, and the peer has yet to say that all its frames have arrived. */
    default boolean awaitsPeerDrain() {
        return false;
    }

    /** Whether the peer asks for traffic to take another way. */
    default boolean isPeerDraining() {
        return false;
    }

    /** Runs the timers that are due and hands everything pending to the datagram sink. */
    void flush(long nowNs);

    /** When {@link #flush} is needed next if nothing else happens first. Valid after a flush. */
    long nextDeadlineNs();

    /** Ends the link for good, and tells the peer if the link has a way to. */
    void close();

    /** What happened on this link so far; any thread may read it. */
    Counters<LinkCounter> counters();
}
