package io.ubswitch.cli.demo;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * What the initiator asks of the target, by a Send. The answer is one long. Both run on one host,
 * so the byte order is its own.
 */
record Order(Kind kind, int pass, int blockBytes, int blocks) {
    enum Kind {
        /** Post a receive for each block. */
        EXPECT_MESSAGES,
        /** Compare the blocks with the pass's pattern, and answer how many bytes differ. */
        CHECK
    }

    static final int BYTES = 4 * Integer.BYTES;

    void write(MemorySegment memory) {
        memory.copyFrom(
                MemorySegment.ofArray(new int[] {kind.ordinal(), pass, blockBytes, blocks}));
    }

    static Order read(MemorySegment memory) throws IOException {
        int[] fields = memory.toArray(JAVA_INT);
        int kind = fields[0];
        int blockBytes = fields[2];
        int blocks = fields[3];
        if (!isWithin(kind, Kind.values().length - 1)
                || !isWithin(blocks, Target.MAX_BLOCKS)
                || !isWithin(blockBytes, Target.MEMORY_BYTES / Math.max(1, blocks))) {
            throw new IOException("cannot carry out the order " + Arrays.toString(fields));
        }
        return new Order(Kind.values()[kind], fields[1], blockBytes, blocks);
    }

    private static boolean isWithin(int value, int max) {
        return value >= 0 && value <= max;
    }
}
