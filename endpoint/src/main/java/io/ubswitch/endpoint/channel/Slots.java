package io.ubswitch.endpoint.channel;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.ByteBuffer;

/** The buffers of one member, a message each. The first are the outbox's, and the rest a pool. */
final class Slots {
    static final int BYTES = 64 * 1024;

    /** Room for every writer's unfinished batches, the posted receives and a regrouping. */
    private static final int COUNT = 1024;

    final MemorySegment memory;

    /** A stack, so that few slots are ever touched and become resident. */
    private final int[] free = new int[COUNT - Outbox.BATCHES];

    private int freeCount;

    Slots(SegmentAllocator allocator) {
        // A short put is read as a whole word, which can reach past its slot.
        memory = allocator.allocate(at(COUNT) + Long.BYTES, Long.BYTES);
        for (int slot = COUNT - 1; slot >= Outbox.BATCHES; slot--) {
            free[freeCount++] = slot;
        }
    }

    static long at(int slot) {
        return (long) slot * BYTES;
    }

    int take() {
        if (freeCount == 0) {
            throw new IllegalStateException("all " + COUNT + " message buffers are in use");
        }
        return free[--freeCount];
    }

    /** Returns a slot to the pool, unless it is the outbox's. */
    void give(int slot) {
        if (slot >= Outbox.BATCHES) {
            free[freeCount++] = slot;
        }
    }

    ByteBuffer buffer(int slot, int length) {
        return memory.asSlice(at(slot), length).asByteBuffer();
    }
}
