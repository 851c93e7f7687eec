package io.ubswitch.endpoint.rpc;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Native memory for copies of arguments that a server will read. Any thread may use it. */
final class Staging {
    private static final long MAX_IDLE_BYTES = 32 << 20;

    private final Map<Long, ArrayDeque<MemorySegment>> idleBySize = new HashMap<>();
    private long idleBytes;

    /** Returns memory that starts with a copy of the data, of which there is some. */
    MemorySegment copyOf(MemorySegment data) {
        long size = Long.highestOneBit(2 * data.byteSize() - 1);
        MemorySegment memory = poll(size);
        if (memory == null) {
            memory = Arena.ofAuto().allocate(size > MAX_IDLE_BYTES ? data.byteSize() : size);
        }
        return memory.copyFrom(data);
    }

    synchronized void give(MemorySegment memory) {
        if (idleBytes + memory.byteSize() <= MAX_IDLE_BYTES) {
            idleBytes += memory.byteSize();
            idleBySize.computeIfAbsent(memory.byteSize(), _ -> new ArrayDeque<>()).push(memory);
        }
    }

    private synchronized @Nullable MemorySegment poll(long size) {
        ArrayDeque<MemorySegment> idle = idleBySize.get(size);
        if (idle == null || idle.isEmpty()) {
            return null;
        }
        idleBytes -= size;
        return idle.pop();
    }
}
