package io.ubswitch.forwarding.fault;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Packets in order, each with the time that it joined. A packet's bytes outlast {@link #remove}
 * until the next add.
 */
final class DelayLine {
    private static final int LENGTH_OFFSET = 8;
    private static final int TAG_OFFSET = 12;
    private static final int RECORD_BYTES = 16;
    private static final long NOT_WRAPPED = -1;

    private final MemorySegment memory;
    private long head;
    private long tail;

    /** Where the older packets end, while the newer ones have started again from zero. */
    private long wrap = NOT_WRAPPED;

    DelayLine(MemorySegment memory) {
        this.memory = memory;
    }

    boolean isEmpty() {
        return wrap == NOT_WRAPPED && head == tail;
    }

    /** Copies a packet in, or returns false if there is no room. */
    boolean add(MemorySegment packet, long offset, int length, int tag, long nowNs) {
        int bytes = RECORD_BYTES + length;
        if (isEmpty()) {
            head = 0;
            tail = 0;
        }
        if (wrap == NOT_WRAPPED && tail + bytes > memory.byteSize() && bytes <= head) {
            wrap = tail;
            tail = 0;
        }
        if (tail + bytes > (wrap == NOT_WRAPPED ? memory.byteSize() : head)) {
            return false;
        }
        memory.set(JAVA_LONG_UNALIGNED, tail, nowNs);
        memory.set(JAVA_INT_UNALIGNED, tail + LENGTH_OFFSET, length);
        memory.set(JAVA_INT_UNALIGNED, tail + TAG_OFFSET, tag);
        MemorySegment.copy(packet, offset, memory, tail + RECORD_BYTES, length);
        tail += bytes;
        return true;
    }

    MemorySegment memory() {
        return memory;
    }

    /** The offset of the packet that was added last, which had this length. */
    long lastOffset(int length) {
        return tail - length;
    }

    long headJoinedNs() {
        return memory.get(JAVA_LONG_UNALIGNED, head);
    }

    long headOffset() {
        return head + RECORD_BYTES;
    }

    int headLength() {
        return memory.get(JAVA_INT_UNALIGNED, head + LENGTH_OFFSET);
    }

    int headTag() {
        return memory.get(JAVA_INT_UNALIGNED, head + TAG_OFFSET);
    }

    void remove() {
        head += RECORD_BYTES + headLength();
        if (head == wrap) {
            head = 0;
            wrap = NOT_WRAPPED;
        }
    }
}
