package io.ubswitch.lab.inprocess;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import org.jspecify.annotations.Nullable;

/** What a link sent, while it is on a wire. */
final class Datagram {
    /** Shared by all wires. The one that was freed last is used first, while it is in the cache. */
    static final class Pool {
        /**
         * Copies share blocks, since an endpoint checks the ICRC in place only in buffers that it
         * knows.
         */
        private static final long BLOCK_BYTES = 16_384L * Tuning.DATAGRAM_BYTES;

        private final SegmentAllocator memory;
        private MemorySegment block = MemorySegment.NULL;
        private long usedBytes;
        private @Nullable Datagram freeCopy;
        private @Nullable Datagram freeView;

        Pool(SegmentAllocator memory) {
            this.memory = memory;
        }

        Datagram copyOf(MemorySegment buffer, long offset, int length) {
            Datagram copy = freeCopy == null ? newCopy() : freeCopy;
            freeCopy = copy.next;
            copy.next = null;
            copy.length = length;
            MemorySegment.copy(buffer, offset, copy.buffer, copy.offset, length);
            return copy;
        }

        /** For bytes that stay as they are until they have arrived. */
        Datagram viewOf(MemorySegment buffer, long offset, int length) {
            Datagram view = freeView == null ? new Datagram(false, buffer, offset) : freeView;
            freeView = view.next;
            view.next = null;
            view.buffer = buffer;
            view.offset = offset;
            view.length = length;
            return view;
        }

        void giveBack(Datagram datagram) {
            if (datagram.isCopy) {
                datagram.next = freeCopy;
                freeCopy = datagram;
            } else {
                datagram.next = freeView;
                freeView = datagram;
            }
        }

        private Datagram newCopy() {
            if (usedBytes == block.byteSize()) {
                block = memory.allocate(BLOCK_BYTES);
                usedBytes = 0;
            }
            usedBytes += Tuning.DATAGRAM_BYTES;
            return new Datagram(true, block, usedBytes - Tuning.DATAGRAM_BYTES);
        }
    }

    MemorySegment buffer;
    long offset;
    int length;
    long arrivalTicks;
    @Nullable Datagram next;

    private final boolean isCopy;

    private Datagram(boolean isCopy, MemorySegment buffer, long offset) {
        this.isCopy = isCopy;
        this.buffer = buffer;
        this.offset = offset;
    }
}
