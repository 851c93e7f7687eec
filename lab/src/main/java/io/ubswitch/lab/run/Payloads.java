package io.ubswitch.lab.run;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ubswitch.lab.DataPattern;
import io.ubswitch.lab.plan.Task;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The memory that all hosts of a run register. A piece comes from a random place in a pattern in
 * which no two words are alike, lands in a slot of zeros, and is compared there. So memory follows
 * what is in flight, not the size of the tasks.
 */
public final class Payloads {
    /** The slice that an endpoint would cut anyway. */
    static final int PIECE_BYTES = 64 * 1024;

    /** Loads and stores reach only whole, aligned blocks of this size. */
    static final int BLOCK_BYTES = 64;

    private static final int PATTERN_STARTS = 1024;

    private final MemorySegment pattern;
    private final MemorySegment landing;
    private final SplittableRandom random = new SplittableRandom(0);

    /**
     * By the power of two of their size. The last to be freed is the likeliest to be in the cache.
     */
    private final List<ArrayDeque<Long>> freeSlots = new ArrayList<>();

    private long neverUsed;

    Payloads(long landingBytes, SegmentAllocator memory) {
        pattern = memory.allocate(PIECE_BYTES + PATTERN_STARTS * BLOCK_BYTES, BLOCK_BYTES);
        new DataPattern(0).fill(pattern, 0);
        landing = memory.allocate(landingBytes + BLOCK_BYTES, BLOCK_BYTES);
        for (int bytes = 1; bytes <= PIECE_BYTES; bytes *= 2) {
            freeSlots.add(new ArrayDeque<>());
        }
    }

    /** Peers may read it. */
    public MemorySegment pattern() {
        return pattern;
    }

    /** Peers may write it. */
    public MemorySegment landing() {
        return landing;
    }

    static int slotBytes(long length) {
        return Integer.highestOneBit((int) Math.max(length, BLOCK_BYTES) * 2 - 1);
    }

    /** A slot has room for the longest piece of its task. */
    Piece newPiece(int index, Task task, int length, int longest, boolean hasNotice) {
        return new Piece(
                index,
                task,
                (long) random.nextInt(PATTERN_STARTS) * BLOCK_BYTES,
                take(longest),
                length,
                hasNotice ? take(Long.BYTES) : Piece.NO_NOTICE);
    }

    /** Whether a piece that has completed arrived as it should. If so, its slot is freed. */
    boolean verify(Piece piece, int longest) {
        long from = piece.patternOffset();
        long to = piece.landingOffset();
        boolean isSound =
                MemorySegment.mismatch(
                                        pattern,
                                        from,
                                        from + piece.length(),
                                        landing,
                                        to,
                                        to + piece.length())
                                < 0
                        && (piece.noticeOffset() == Piece.NO_NOTICE
                                || landing.get(JAVA_LONG, piece.noticeOffset()) == Piece.NOTICE);
        if (isSound) {
            landing.asSlice(to, piece.length()).fill((byte) 0);
            slotsFor(longest).addLast(to);
        }
        return isSound;
    }

    private long take(int length) {
        Long slot = slotsFor(length).pollLast();
        if (slot != null) {
            return slot;
        }
        neverUsed += slotBytes(length);
        return neverUsed - slotBytes(length);
    }

    private ArrayDeque<Long> slotsFor(int length) {
        return freeSlots.get(Integer.numberOfTrailingZeros(slotBytes(length)));
    }
}
