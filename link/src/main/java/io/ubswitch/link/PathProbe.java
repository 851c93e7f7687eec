package io.ubswitch.link;

import static io.ubswitch.link.LinkHeader.INT;

import java.lang.foreign.MemorySegment;

/**
 * Finds the largest datagram that crosses the path both ways, by sending a ladder of sizes. It
 * needs no ICMP, which many networks filter. Each side settles on the largest that reached it and
 * tells the other, so both arrive at the same answer.
 */
final class PathProbe {
    static final int MIN_LENGTH = 20;

    /** What common MTUs leave for UDP: 576, 1280, 1400, 1450, 1500, 4096 and 9000. */
    private static final int[] RUNGS = {548, 1232, 1352, 1402, 1452, 1472, 4048, 8952, 8972};

    /** A size that is missing after this many rounds is taken to be too large, not unlucky. */
    private static final int ROUNDS = 4;

    private static final int RESULT = 16;
    private static final int UNSETTLED = 0;

    private final int topBytes;
    private final int overheadBytes;
    private final int outgoingSession;
    private final LinkMemory memory;

    private int sentRounds;
    private int newestPeerRound;
    private int heardRounds;
    private int largestHeard;
    private int ownResult = UNSETTLED;
    private int peerResult = UNSETTLED;
    private boolean hasNews;

    /** The overhead is what a seal adds to each datagram after this. */
    PathProbe(int topBytes, int overheadBytes, int outgoingSession, LinkMemory memory) {
        this.topBytes = topBytes;
        this.overheadBytes = overheadBytes;
        this.outgoingSession = outgoingSession;
        this.memory = memory;
    }

    void onProbe(MemorySegment buffer, long offset, int length) {
        int round = LinkHeader.stamp(buffer, offset);
        if (round > newestPeerRound) {
            newestPeerRound = round;
            heardRounds++;
        }
        largestHeard = Math.max(largestHeard, length);
        boolean hasHeardEnough = heardRounds > ROUNDS && largestHeard > MIN_LENGTH;
        if (ownResult == UNSETTLED && (largestHeard >= topBytes || hasHeardEnough)) {
            ownResult = largestHeard;
            hasNews = true;
        }
        if (peerResult == UNSETTLED) {
            peerResult = buffer.get(INT, offset + RESULT);
        }
    }

    /** Whether the peer should hear from this side without waiting for the next round. */
    boolean hasNews() {
        return hasNews;
    }

    boolean isSettled() {
        return ownResult != UNSETTLED && peerResult != UNSETTLED;
    }

    int datagramBytes() {
        return Math.min(topBytes, Math.min(ownResult, peerResult));
    }

    /** Sizes rise, so that GSO joins none of them and each meets its own fate. */
    void sendRound(DatagramSink sink) {
        sentRounds++;
        hasNews = false;
        send(sink, memory.probe(), 0, MIN_LENGTH);
        if (peerResult != UNSETTLED) {
            return;
        }
        // No data is sent before both sides have settled, so its buffer is free.
        long offset = 0;
        for (int rung : RUNGS) {
            if (rung - overheadBytes < topBytes) {
                offset += send(sink, memory.outgoing(), offset, rung - overheadBytes);
            }
        }
        send(sink, memory.outgoing(), offset, topBytes);
    }

    private int send(DatagramSink sink, MemorySegment buffer, long offset, int length) {
        buffer.asSlice(offset, length).fill((byte) 0);
        LinkHeader.writeStart(buffer, offset, LinkHeader.PROBE, length);
        LinkHeader.writeSession(buffer, offset, outgoingSession, sentRounds, 0);
        buffer.set(INT, offset + RESULT, ownResult);
        sink.send(buffer, offset, length);
        return length;
    }
}
