package io.ubswitch.endpoint.channel;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Gathers a member's puts into batches, which count from 1, and keeps each until it is released. It
 * has a lock of its own, so that a put never waits for the rest of the member's work.
 */
final class Outbox {
    static final int BATCHES = 32;

    /** With more in use, a batch stays open until it is full, so that the rest hold many puts. */
    private static final int EAGER_BATCHES = 20;

    private static final ValueLayout.OfLong VALUE =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final MemorySegment memory;
    private final long writerId;
    private final int[] lengths = new int[BATCHES];
    private volatile long sealed;
    private volatile long released;
    private volatile boolean isClosed;

    /** The length of the open batch, or 0 if there is none. */
    private int filled;

    private long puts;

    Outbox(Slots slots, long writerId) {
        memory = slots.memory;
        this.writerId = writerId;
    }

    static int slotOf(long number) {
        return (int) number & (BATCHES - 1);
    }

    /** Adds the low bytes of a value, or returns false if batches must be sent first. */
    synchronized boolean tryPut(int address, int flags, long value, int length) {
        if (room() == 0) {
            return false;
        }
        memory.set(VALUE, end() + Batch.RECORD_HEADER_BYTES, value);
        append(address, flags, length);
        return true;
    }

    /** The same for bytes. Returns how many it took, which is all or at least 8 or none. */
    synchronized int tryPut(int address, int flags, MemorySegment from, long offset, long length) {
        int taken = (int) Math.min(length, room());
        if (taken > 0) {
            MemorySegment.copy(from, offset, memory, end() + Batch.RECORD_HEADER_BYTES, taken);
            append(address, flags, taken);
        }
        return taken;
    }

    /** The last batch that has puts. */
    synchronized long mark() {
        return filled > Batch.HEADER_BYTES ? sealed + 1 : sealed;
    }

    /** A count that changes with every put. */
    synchronized long puts() {
        return puts;
    }

    /** Ends the open batch, if it has puts and few others are under way. */
    synchronized void sealEarly() {
        if (filled > Batch.HEADER_BYTES && sealed - released < EAGER_BATCHES) {
            seal();
        }
    }

    long sealed() {
        return sealed;
    }

    int lengthOf(long number) {
        return lengths[slotOf(number)];
    }

    void release(long number) {
        if (number > released) {
            released = number;
        }
    }

    boolean hasRoom() {
        return sealed - released < BATCHES;
    }

    /** No put is taken after this returns. */
    synchronized void close() {
        isClosed = true;
    }

    boolean isClosed() {
        return isClosed;
    }

    /** The most data for one more record. A full batch ends here, so that its writer sends it. */
    private int room() {
        if (isClosed) {
            return 0;
        }
        if (filled == 0) {
            if (!hasRoom()) {
                return 0;
            }
            Batch.begin(memory, end(), writerId, sealed + 1);
            filled = Batch.HEADER_BYTES;
        } else if (filled + Batch.span(1) > Slots.BYTES) {
            seal();
            return 0;
        }
        return Slots.BYTES - filled - Batch.RECORD_HEADER_BYTES;
    }

    private long end() {
        return Slots.at(slotOf(sealed + 1)) + filled;
    }

    private void append(int address, int flags, int length) {
        memory.set(Batch.NUMBER, end(), Batch.record(address, flags, length));
        filled += Batch.span(length);
        puts++;
    }

    private void seal() {
        long number = sealed + 1;
        lengths[slotOf(number)] = filled;
        filled = 0;
        sealed = number;
    }
}
