package io.ubswitch.ports;

import io.ubswitch.link.Link;
import java.lang.foreign.MemorySegment;

/**
 * The memory that one thread's sockets receive into. Every receive starts again at the first slot,
 * which keeps it in the cache, so the datagrams of one receive are valid until the next.
 */
public final class ReceiveBatch {
    static final int MAX_MESSAGES = 64;

    /** Holds any datagram or GRO run; the extra keeps the slots' starts in different cache sets. */
    private static final int SLOT_BYTES = 64 * 1024 + 192;

    private final MemorySegment slots = new LazyMemory().allocate((long) MAX_MESSAGES * SLOT_BYTES);
    private final MessageVector messages = new MessageVector(MAX_MESSAGES, MAX_MESSAGES);

    public ReceiveBatch() {
        for (int message = 0; message < MAX_MESSAGES; message++) {
            messages.setBlock(message, slots.address() + (long) message * SLOT_BYTES, SLOT_BYTES);
            messages.setBlocks(message, message, 1);
            messages.expectSegmentBytes(message);
        }
    }

    /** All of the memory, for a carrier that copies datagrams in by itself. */
    public MemorySegment memory() {
        return slots;
    }

    /** Returns the number of messages, or minus the error. */
    int receive(Libc libc, int fd, int most) {
        if (most > 1) {
            return libc.receiveMessages(fd, messages.address(0), most);
        }
        int bytes = libc.receiveMessage(fd, messages.address(0));
        messages.setReceivedBytes(0, bytes);
        return bytes < 0 ? bytes : 1;
    }

    int bytesIn(int message) {
        return messages.receivedBytes(message);
    }

    /** Hands the link each datagram of a received message. */
    void deliver(int message, Link link) {
        long start = (long) message * SLOT_BYTES;
        int length = messages.receivedBytes(message);
        int segmentBytes = messages.receivedSegmentBytes(message);
        messages.expectSegmentBytes(message);
        int done = 0;
        do { // An empty datagram is delivered too.
            link.onDatagram(slots, start + done, Math.min(segmentBytes, length - done));
            done += segmentBytes;
        } while (done < length);
    }
}
