package io.ubswitch.testkit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Carries datagrams from one thread to another through the heap, as a socket would. */
final class Wire implements DatagramSink {
    static final int MAX_DATAGRAM_BYTES = 16 * 1024;

    /** What the links are told, and size their windows by. */
    static final int BUFFER_BYTES = 2 << 20;

    /** Above any window. Only a reader that has stopped lets so many gather. */
    private static final int MAX_WAITING = 8192;

    private static final int MAX_BATCH = 64;

    private final BlockingQueue<byte[]> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private volatile @Nullable Poller reader;
    private volatile boolean isCut;
    private volatile long overflows;

    void wakeOnInput(Poller poller) {
        reader = poller;
    }

    void setCut(boolean value) {
        isCut = value;
    }

    long overflows() {
        return overflows;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time sends.
    public void send(MemorySegment buffer, long offset, int length) {
        if (!isCut && !waiting.offer(buffer.asSlice(offset, length).toArray(JAVA_BYTE))) {
            overflows++;
        }
    }

    @Override
    public void flush() {
        Poller poller = reader;
        if (poller != null && !waiting.isEmpty()) {
            poller.wake();
        }
    }

    /** Hands the link one batch, and returns how many datagrams it had. */
    int deliver(ReceiveBatch batch, Link link) {
        MemorySegment memory = batch.memory();
        long offset = 0;
        for (int count = 0; count < MAX_BATCH; count++) {
            byte[] datagram = waiting.poll();
            if (datagram == null) {
                return count;
            }
            MemorySegment.copy(datagram, 0, memory, JAVA_BYTE, offset, datagram.length);
            link.onDatagram(memory, offset, datagram.length);
            offset += datagram.length;
        }
        return MAX_BATCH;
    }
}
