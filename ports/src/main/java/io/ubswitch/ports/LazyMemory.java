package io.ubswitch.ports;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * Allocates zeroed, page-aligned memory that becomes resident only where it is touched, so buffers
 * can be sized for the worst case. The garbage collector frees it.
 */
public final class LazyMemory implements SegmentAllocator {
    @Override
    @SuppressWarnings("restricted")
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        var libc = new Libc();
        long address = libc.mapAnonymous(byteSize);
        if (address < 0) {
            throw new OutOfMemoryError(
                    "cannot reserve %d bytes: %s"
                            .formatted(byteSize, libc.describe((int) -address)));
        }
        return MemorySegment.ofAddress(address)
                .reinterpret(byteSize, Arena.ofAuto(), _ -> libc.unmap(address, byteSize));
    }
}
