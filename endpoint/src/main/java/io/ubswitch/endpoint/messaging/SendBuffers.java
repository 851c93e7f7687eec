package io.ubswitch.endpoint.messaging;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Registered memory for the messages that are on their way. It grows with use, and takes up room
 * only where messages have been.
 */
final class SendBuffers {
    private static final int PER_SLAB = 64;

    /** Room for one message. Its index is the id of the Send. */
    static final class Buffer {
        final int index;
        final Segment slab;
        final long offset;
        @Nullable Consumer<Syndrome> onDone;

        private Buffer(int index, Segment slab) {
            this.index = index;
            this.slab = slab;
            offset = (long) (index % PER_SLAB) * Messenger.MAX_BYTES;
        }
    }

    private final Context context;
    private final List<Buffer> all = new ArrayList<>();
    private final ArrayDeque<Buffer> free = new ArrayDeque<>();
    private boolean isClosed;

    SendBuffers(Context context) {
        this.context = context;
    }

    synchronized Buffer take(Consumer<Syndrome> onDone) {
        if (isClosed) {
            throw new IllegalStateException("the Jetty is closed");
        }
        if (free.isEmpty()) {
            Segment slab = context.reserve((long) PER_SLAB * Messenger.MAX_BYTES).register();
            for (int i = 0; i < PER_SLAB; i++) {
                all.add(new Buffer(all.size(), slab));
                free.addLast(all.getLast());
            }
        }
        Buffer buffer = free.removeFirst();
        buffer.onDone = onDone;
        return buffer;
    }

    /** Returns whoever waits for the buffer's message. */
    synchronized Consumer<Syndrome> give(int index) {
        Buffer buffer = all.get(index);
        Consumer<Syndrome> onDone = requireNonNull(buffer.onDone);
        buffer.onDone = null;
        free.addFirst(buffer);
        if (free.size() == all.size()) {
            notifyAll();
        }
        return onDone;
    }

    synchronized void awaitAllFree(long timeoutNs) throws InterruptedException {
        long deadlineNs = System.nanoTime() + timeoutNs;
        while (!isClosed && free.size() < all.size() && System.nanoTime() < deadlineNs) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNs - System.nanoTime());
        }
    }

    synchronized void close() {
        isClosed = true;
        for (int i = 0; i < all.size(); i += PER_SLAB) {
            all.get(i).slab.close();
        }
        notifyAll();
    }
}
