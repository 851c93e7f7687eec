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
        private final SegmentAllocator memory;
        private @Nullable Datagram free;

        Pool(SegmentAllocator memory) {
            this.memory = memory;
        }

        Datagram copyOf(MemorySegment buffer, long offset, int length) {
            Datagram datagram =
                    free == null ? new Datagram(memory.allocate(Tuning.DATAGRAM_BYTES)) : free;
            free = datagram.next;
            datagram.next = null;
            datagram.length = length;
            MemorySegment.copy(buffer, offset, datagram.bytes, 0, length);
            return datagram;
        }

        void giveBack(Datagram datagram) {
            datagram.next = free;
            free = datagram;
        }
    }

    final MemorySegment bytes;
    int length;
    long arrivalTicks;
    @Nullable Datagram next;

    private Datagram(MemorySegment bytes) {
        this.bytes = bytes;
    }
}
