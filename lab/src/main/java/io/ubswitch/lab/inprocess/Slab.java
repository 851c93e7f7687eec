package io.ubswitch.lab.inprocess;

import io.ubswitch.ports.LazyMemory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * Packs the buffers of thousands of links into few mappings, which are committed as they are
 * touched.
 */
final class Slab implements SegmentAllocator {
    private static final long BLOCK_BYTES = 64 << 20;
    private static final long LINE_BYTES = 64;

    private final LazyMemory fresh = new LazyMemory();
    private MemorySegment rest = MemorySegment.NULL;

    @Override
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        if (byteSize > BLOCK_BYTES / 16 || byteAlignment > LINE_BYTES) {
            return fresh.allocate(byteSize, byteAlignment);
        }
        long taken = Math.ceilDiv(byteSize, LINE_BYTES) * LINE_BYTES;
        if (taken > rest.byteSize()) {
            rest = fresh.allocate(BLOCK_BYTES);
        }
        MemorySegment piece = rest.asSlice(0, byteSize);
        rest = rest.asSlice(taken);
        return piece;
    }
}
