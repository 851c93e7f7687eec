package io.ubswitch.endpoint.memory;

import java.lang.foreign.MemorySegment;

/** The local memory of a piece of work. Its owner may free it at any moment. */
public interface Buffer {
    boolean isUsable();

    /** Copies bytes out; false if the memory is gone. */
    boolean load(long offset, MemorySegment to, long toOffset, int bytes);

    /** Copies bytes in; false if the memory is gone. */
    boolean store(long offset, MemorySegment from, long fromOffset, int bytes);
}
