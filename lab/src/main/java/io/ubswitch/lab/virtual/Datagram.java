package io.ubswitch.lab.virtual;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import org.jspecify.annotations.Nullable;

/** A copy of what a link sent, while it is on a wire. */
final class Datagram {
    /**
     * Shared by all wires. The copy that was freed last is used first, while it is in the cache.
     */
    static final class Pool {
        /**
         * Copies share blocks, since an endpoint checks the ICRC in place only in buffers that it
         * knows.
         */
        private static final long BLOCK_BYTES = 16_384L * Tuning.DATAGRAM_BYTES;

        private final SegmentAllocator memory;
        private MemorySegment block = MemorySegment.NULL;
        private long usedBytes;
        private @Nullable Datagram free;

        Pool(SegmentAllocator memory) {
            this.memory = memory;
        }

        Datagram copyOf(MemorySegment buffer, long offset, int length) {
            Datagram datagram = free == null ? newDatagram() : free;
            free = datagram.next;
            datagram.next = null;
            datagram.length = length;
            MemorySegment.copy(buffer, offset, datagram.buffer, datagram.offset, length);
            return datagram;
        }

        void giveBack(Datagram datagram) {
            datagram.next = free;
            free = datagram;
        }

        private Datagram newDatagram() {
            if (usedBytes == block.byteSize()) {
                block = memory.allocate(BLOCK_BYTES);
                usedBytes = 0;
            }
            usedBytes += Tuning.DATAGRAM_BYTES;
            return new Datagram(block, usedBytes - Tuning.DATAGRAM_BYTES);
        }
    }

    final MemorySegment buffer;
    final long offset;
    int length;
    long arrivalTicks;
    @Nullable Datagram next;

    private Datagram(MemorySegment buffer, long offset) {
        this.buffer = buffer;
        this.offset = offset;
    }
}
