package io.ubswitch.lab.sim;

import io.ubswitch.ports.LazyMemory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Memory for one simulation after another, which spares each the cost of mapping its own. */
public final class ReusedMemory implements SegmentAllocator {
    /** Larger blocks are queues and delay lines, which read only what they wrote. */
    private static final long MOST_ZEROED_BYTES = 256 * 1024;

    private static final long PAGE_BYTES = 4096;

    private final LazyMemory fresh = new LazyMemory();
    private final Map<Long, ArrayDeque<MemorySegment>> free = new HashMap<>();
    private final List<MemorySegment> taken = new ArrayList<>();

    @Override
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        long blockBytes = Long.highestOneBit(Math.max(byteSize, PAGE_BYTES) * 2 - 1);
        MemorySegment block = freeBlocks(blockBytes).pollLast();
        if (block == null) {
            block = fresh.allocate(blockBytes, byteAlignment);
        } else if (byteSize <= MOST_ZEROED_BYTES) {
            block.asSlice(0, byteSize).fill((byte) 0);
        }
        taken.add(block);
        return block.asSlice(0, byteSize);
    }

    /** Takes back all that was allocated, which nothing may use from now on. */
    public void reclaim() {
        while (!taken.isEmpty()) {
            MemorySegment block = taken.removeLast();
            freeBlocks(block.byteSize()).addLast(block);
        }
    }

    private ArrayDeque<MemorySegment> freeBlocks(long blockBytes) {
        return free.computeIfAbsent(blockBytes, _ -> new ArrayDeque<>());
    }
}
