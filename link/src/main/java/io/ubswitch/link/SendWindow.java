package io.ubswitch.link;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;

/**
 * Cuts the stream of frames into segments and keeps each until it is acknowledged. Segments lie end
 * to end with room for their headers, so a run of full ones is a single block for GSO.
 */
final class SendWindow {
    /** Writes a segment's header, sends it, and returns the stamp that it got. */
    interface Transmitter {
        int transmit(long offset, int length, int sequence, boolean isRepeat);
    }

    /** A frame that will span segments is built here first; the segments follow. */
    private static final long SCRATCH = 0;

    /** The first frame begins a cache line, since an aligned copy is the faster. */
    private static final long FIRST_SEGMENT =
            Math.ceilDiv(Lph.MAX_FRAME_LENGTH + LinkHeader.DATA_LENGTH, 64) * 64L
                    - LinkHeader.DATA_LENGTH;

    /** Even on a path that loses half, one segment in sixteen million needs this many. */
    private static final int HOPELESS_REPEATS = 24;

    private final MemorySegment buffer;
    private final int window;
    private final int segmentBytes;
    private final int[] lengths;
    private final int[] stamps;
    private final boolean[] lost;

    private int oldestSequence;
    private int oldestSlot;

    // Counted from the oldest unacknowledged segment: sent <= closed <= window.
    private int sent;
    private int closed;
    private boolean anyLost;
    private int repeatsOfOldest;

    private long openOffset = FIRST_SEGMENT;
    private int openLength = LinkHeader.DATA_LENGTH;

    SendWindow(MemorySegment buffer, LinkTerms terms) {
        this.buffer = buffer;
        window = terms.window();
        segmentBytes = terms.segmentBytes();
        lengths = new int[window];
        stamps = new int[window];
        lost = new boolean[window];
    }

    static long bufferBytes(LinkSettings settings) {
        return FIRST_SEGMENT + settings.retryBufferBytes();
    }

    boolean hasRoom(int frameLength) {
        int room = (window - closed) * (segmentBytes - LinkHeader.DATA_LENGTH);
        return frameLength <= room - (openLength - LinkHeader.DATA_LENGTH);
    }

    boolean awaitsAck() {
        return sent > 0;
    }

    /** Whether one segment keeps failing to arrive while the small datagrams around it do. */
    boolean isBlackHoled() {
        return repeatsOfOldest >= HOPELESS_REPEATS;
    }

    long claim(int frameLength) {
        return openLength + frameLength < segmentBytes ? openOffset + openLength : SCRATCH;
    }

    void commit(int frameLength) {
        if (claim(frameLength) == SCRATCH) {
            append(buffer, SCRATCH, frameLength);
        } else {
            openLength += frameLength;
        }
    }

    void append(MemorySegment source, long offset, int length) {
        for (int done = 0; done < length; ) {
            int piece = Math.min(length - done, segmentBytes - openLength);
            MemorySegment.copy(source, offset + done, buffer, openOffset + openLength, piece);
            done += piece;
            openLength += piece;
            if (openLength == segmentBytes) {
                closeSegment();
            }
        }
    }

    /** Sends what was lost, then what is new. Nothing waits for a segment to fill. */
    void transmit(Transmitter transmitter) {
        if (anyLost) {
            for (int distance = 0; distance < sent; distance++) {
                if (lost[slot(distance)]) {
                    transmit(transmitter, distance, true);
                }
            }
            anyLost = false;
        }
        if (openLength > LinkHeader.DATA_LENGTH) {
            closeSegment();
        }
        for (; sent < closed; sent++) {
            transmit(transmitter, sent, false);
        }
    }

    /** Returns true if the acknowledgement is news. */
    boolean onAck(int firstMissingSequence) {
        int count = firstMissingSequence - oldestSequence;
        if (count <= 0 || count > sent) {
            return false;
        }
        oldestSequence = firstMissingSequence;
        oldestSlot = slot(count);
        repeatsOfOldest = 0;
        sent -= count;
        closed -= count;
        if (closed == 0 && openLength == LinkHeader.DATA_LENGTH) {
            oldestSlot = 0; // A link that keeps up then reuses memory that is still in the cache.
            openOffset = FIRST_SEGMENT;
        }
        return true;
    }

    /**
     * A segment is lost if the peer lacks it but has seen a datagram sent after it. Silence alone
     * repeats nothing, so a peer that merely paused is never sent more than one window.
     */
    void findLosses(MemorySegment status, long offset, int length) {
        if (LinkHeader.ack(status, offset) != oldestSequence) {
            return;
        }
        int newestSeen = StatusDatagram.newestStamp(status, offset);
        for (int distance = 0; distance < sent; distance++) {
            int slot = slot(distance);
            lost[slot] =
                    stamps[slot] - newestSeen < 0
                            && !StatusDatagram.hasArrived(status, offset, length, distance);
            anyLost |= lost[slot];
        }
    }

    private void transmit(Transmitter transmitter, int distance, boolean isRepeat) {
        int slot = slot(distance);
        lost[slot] = false;
        repeatsOfOldest += isRepeat && distance == 0 ? 1 : 0;
        stamps[slot] =
                transmitter.transmit(
                        offsetOf(slot), lengths[slot], oldestSequence + distance, isRepeat);
    }

    private void closeSegment() {
        lengths[slot(closed++)] = openLength;
        openOffset = offsetOf(slot(closed));
        openLength = LinkHeader.DATA_LENGTH;
    }

    private int slot(int distance) {
        int slot = oldestSlot + distance;
        return slot < window ? slot : slot - window;
    }

    private long offsetOf(int slot) {
        return FIRST_SEGMENT + (long) slot * segmentBytes;
    }
}
