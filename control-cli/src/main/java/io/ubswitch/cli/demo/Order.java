package io.ubswitch.cli.demo;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;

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

    static Order read(MemorySegment memory) {
        int[] fields = memory.toArray(JAVA_INT);
        return new Order(Kind.values()[fields[0]], fields[1], fields[2], fields[3]);
    }
}
