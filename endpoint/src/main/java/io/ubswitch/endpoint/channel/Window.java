package io.ubswitch.endpoint.channel;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The memory behind one receive mapping. Only the thread that drives the member changes it. */
final class Window {
    private static final ValueLayout.OfLong PLAIN_WORD =
            ValueLayout.JAVA_LONG.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle WORD = PLAIN_WORD.varHandle();

    final int firstPage;
    final int endPage;
    final MemorySegment readOnly;

    /** Whether it has had the contents from before it was mapped, and so takes puts. */
    boolean isLive;

    volatile boolean isClosed;

    private final MemorySegment memory;
    private final @Nullable WriteListener listener;
    private final AtomicLong writes = new AtomicLong();

    Window(int firstPage, MemorySegment memory, @Nullable WriteListener listener) {
        this.firstPage = firstPage;
        this.memory = memory;
        this.listener = listener;
        readOnly = memory.asReadOnly();
        endPage = firstPage + Pages.of((int) memory.byteSize());
    }

    /** The aligned word around this offset, shifted to start there. Any thread may ask. */
    long load(long offset) {
        return (long) WORD.getAcquire(memory, offset & -Long.BYTES) >>> shiftOf(offset);
    }

    /** Stores a put after all earlier ones, and in one step if it lies within an aligned word. */
    void store(int offset, MemorySegment from, long at, int length) {
        if (offset % Long.BYTES + length <= Long.BYTES) {
            long wordOffset = offset & -Long.BYTES;
            long mask = -1L >>> (Long.SIZE - Byte.SIZE * length) << shiftOf(offset);
            long value = Long.reverseBytes(from.get(Batch.NUMBER, at)) << shiftOf(offset);
            long kept = memory.get(PLAIN_WORD, wordOffset) & ~mask;
            WORD.setRelease(memory, wordOffset, kept | (value & mask));
        } else {
            VarHandle.releaseFence();
            MemorySegment.copy(from, at, memory, offset, length);
        }
        if (isLive && !isClosed) {
            writes.setRelease(writes.getPlain() + 1);
            if (listener != null) {
                listener.onWrite(readOnly, offset, length);
            }
        }
    }

    /** How many puts it has taken. Any thread may ask, and then sees those. */
    long writes() {
        return writes.getAcquire();
    }

    int offsetOf(int address) {
        return address - firstPage * Pages.BYTES;
    }

    MemorySegment page(int page) {
        return memory.asSlice(offsetOf(page * Pages.BYTES), Pages.BYTES);
    }

    private static int shiftOf(long offset) {
        return (int) (offset % Long.BYTES) * Byte.SIZE;
    }
}
