package io.ubswitch.link;

import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of negotiation, which each side computes alike from the two offers (§4.4).
 *
 * @param cellShift a cell is 2^cellShift flits
 * @param segmentBytes the size of a full data datagram, link header included
 * @param window how many data datagrams may be unacknowledged
 */
record LinkTerms(int laneCount, int cellShift, int segmentBytes, int window) {
    static final int MAX_WINDOW = 1024;

    private static final int FALLBACK_CELL_SHIFT = 3;
    private static final int MIN_SEGMENT_BYTES = 512;
    private static final int MAX_SEGMENT_BYTES = 65_507;

    /** Segments shrink until the buffers hold this many, which keeps both sides busy at once. */
    private static final int MIN_WINDOW = 8;

    /** Linux charges a socket at most twice a datagram's length, plus this much bookkeeping. */
    private static final int DATAGRAM_OVERHEAD_BYTES = 1024;

    /** Returns null if the offers allow no link that can carry the largest frame. */
    static @Nullable LinkTerms negotiate(LinkOffer one, LinkOffer other) {
        int laneCount = Integer.numberOfTrailingZeros(~(one.lanes() & other.lanes()));
        int cellSizes = one.cellSizes() & other.cellSizes();
        int cellShift =
                cellSizes == 0 ? FALLBACK_CELL_SHIFT : Integer.numberOfTrailingZeros(cellSizes);

        // Linux frees a quarter of the buffer late, and statuses travel outside the window.
        int socketBytes = Math.min(one.socketBufferBytes(), other.socketBufferBytes()) / 3 * 2;
        int retryBytes = Math.min(one.retryBufferBytes(), other.retryBufferBytes());
        int pathBytes = Math.min(one.maxDatagramBytes(), other.maxDatagramBytes());
        int segmentBytes = Math.min(pathBytes, MAX_SEGMENT_BYTES);
        segmentBytes = Math.min(segmentBytes, retryBytes / MIN_WINDOW);
        segmentBytes =
                Math.min(segmentBytes, (socketBytes / MIN_WINDOW - DATAGRAM_OVERHEAD_BYTES) / 2);
        if (laneCount == 0 || segmentBytes < MIN_SEGMENT_BYTES) {
            return null;
        }

        int socketWindow = socketBytes / (2 * segmentBytes + DATAGRAM_OVERHEAD_BYTES);
        int window = Math.min(MAX_WINDOW, Math.min(socketWindow, retryBytes / segmentBytes));
        var terms = new LinkTerms(laneCount, cellShift, segmentBytes, window);
        return window * terms.segmentPayloadBytes() < Lph.MAX_FRAME_LENGTH ? null : terms;
    }

    int segmentPayloadBytes() {
        return segmentBytes - LinkHeader.DATA_LENGTH;
    }

    /** What a frame costs in credit (§4.6.1). */
    int cells(int frameLength) {
        return ((Plength.flits(frameLength - Lph.LENGTH) - 1) >> cellShift) + 1;
    }
}
