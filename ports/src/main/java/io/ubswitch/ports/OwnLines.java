package io.ubswitch.ports;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * Allocates small buffers in whole cache lines, since malloc puts those of different threads side
 * by side. A buffer may be longer than was asked for. The garbage collector frees it.
 */
final class OwnLines implements SegmentAllocator {
    private static final long LINE_BYTES = 64;

    private final Arena arena = Arena.ofAuto();

    @Override
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        return arena.allocate(
                Math.ceilDiv(byteSize, LINE_BYTES) * LINE_BYTES,
                Math.max(byteAlignment, LINE_BYTES));
    }
}
