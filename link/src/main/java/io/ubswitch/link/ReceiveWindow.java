package io.ubswitch.link;

import java.lang.foreign.MemorySegment;

/** Puts segments back in order, holding those that arrive ahead of a gap. */
final class ReceiveWindow {
    private final MemorySegment earlyBuffer;
    private final FrameAssembler assembler;
    private final int window;
    private final int slotBytes;
    private final int[] earlyLengths;

    private int expectedSequence;
    private int expectedSlot;
    private int earlyCount;
    private int unacknowledged;
    private boolean hasGapNews;

    ReceiveWindow(MemorySegment earlyBuffer, LinkTerms terms, FrameAssembler assembler) {
        this.earlyBuffer = earlyBuffer;
        this.assembler = assembler;
        window = terms.window();
        slotBytes = terms.segmentPayloadBytes();
        earlyLengths = new int[window];
    }

    /** Returns false if the stream breaks the protocol. */
    boolean onSegment(int sequence, MemorySegment buffer, long offset, int length) {
        int distance = sequence - expectedSequence;
        if (distance == 0) {
            advance();
            return assembler.onBytes(buffer, offset, length, false) && releaseEarly();
        }
        if (distance > 0 && distance < window && earlyLengths[slot(distance)] == 0) {
            MemorySegment.copy(buffer, offset, earlyBuffer, offsetOf(slot(distance)), length);
            earlyLengths[slot(distance)] = length;
            earlyCount++;
        }
        hasGapNews = true;
        return true;
    }

    boolean isAckOwed() {
        return unacknowledged > 0;
    }

    boolean isStatusUrgent() {
        return hasGapNews || unacknowledged >= window / 4;
    }

    /** The acknowledgement for a datagram about to be sent. */
    int acknowledge() {
        unacknowledged = 0;
        return expectedSequence;
    }

    /** Lists the early arrivals in a status, and returns its length. */
    int describeArrivals(MemorySegment status, long offset) {
        hasGapNews = false;
        int length = StatusDatagram.MIN_LENGTH;
        for (int distance = 0, found = 0; found < earlyCount; distance++) {
            if (earlyLengths[slot(distance)] != 0) {
                length = StatusDatagram.addArrival(status, offset, length, distance);
                found++;
            }
        }
        return length;
    }

    private boolean releaseEarly() {
        while (earlyLengths[expectedSlot] != 0) {
            int slot = expectedSlot;
            int length = earlyLengths[slot];
            earlyLengths[slot] = 0;
            earlyCount--;
            advance();
            if (!assembler.onBytes(earlyBuffer, offsetOf(slot), length, true)) {
                return false;
            }
        }
        return true;
    }

    private void advance() {
        expectedSequence++;
        expectedSlot = slot(1);
        unacknowledged++;
        hasGapNews |= earlyCount > 0;
    }

    private int slot(int distance) {
        int slot = expectedSlot + distance;
        return slot < window ? slot : slot - window;
    }

    private long offsetOf(int slot) {
        return (long) slot * slotBytes;
    }
}
