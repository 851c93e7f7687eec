package io.ubswitch.link;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;

/**
 * Finds the frames in the ordered byte stream by their PLENGTH and charges each to its lane. Only a
 * frame that spans segments is copied.
 */
final class FrameAssembler {
    private final MemorySegment partial;
    private final LinkTerms terms;
    private final ReceiveCredits credits;
    private final LinkListener listener;
    private int partialLength;

    FrameAssembler(
            MemorySegment partial, LinkTerms terms, ReceiveCredits credits, LinkListener listener) {
        this.partial = partial;
        this.terms = terms;
        this.credits = credits;
        this.listener = listener;
    }

    /**
     * Returns false for an invalid PLENGTH, after which no later frame can be found, or for a frame
     * sent without credit.
     */
    boolean onBytes(MemorySegment buffer, long offset, int length, boolean inLinkMemory) {
        long position = offset;
        long end = offset + length;
        if (partialLength > 0) {
            position = gather(buffer, position, end, Lph.LENGTH);
            if (partialLength < Lph.LENGTH) {
                return true;
            }
            int frameLength = Lph.frameLength(partial, 0);
            if (frameLength < 0) {
                return false;
            }
            position = gather(buffer, position, end, frameLength);
            if (partialLength < frameLength) {
                return true;
            }
            partialLength = 0;
            if (!deliver(partial, 0, frameLength, true)) {
                return false;
            }
        }
        while (end - position >= Lph.LENGTH) {
            int frameLength = Lph.frameLength(buffer, position);
            if (frameLength > end - position) {
                break;
            }
            if (frameLength < 0 || !deliver(buffer, position, frameLength, inLinkMemory)) {
                return false;
            }
            position += frameLength;
        }
        gather(buffer, position, end, Lph.MAX_FRAME_LENGTH);
        return true;
    }

    /** Extends the partial frame towards {@code wantedLength}, and returns the new position. */
    private long gather(MemorySegment buffer, long position, long end, int wantedLength) {
        int count = (int) Math.min(end - position, wantedLength - partialLength);
        if (count <= 0) {
            return position;
        }
        MemorySegment.copy(buffer, position, partial, partialLength, count);
        partialLength += count;
        return position + count;
    }

    private boolean deliver(MemorySegment buffer, long offset, int length, boolean inLinkMemory) {
        int credit = credits.onFrame(Lph.vl(buffer, offset), terms.cells(length));
        if (credit == ReceiveCredits.OVERFLOW) {
            return false;
        }
        if (inLinkMemory) {
            listener.onReassembledFrame(buffer, offset, length, credit);
        } else {
            listener.onFrame(buffer, offset, length, credit);
        }
        return true;
    }
}
