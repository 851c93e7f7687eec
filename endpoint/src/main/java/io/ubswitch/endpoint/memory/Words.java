package io.ubswitch.endpoint.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Accesses of 4 and 8 bytes that the process's own threads see as single steps. */
final class Words {
    private static final VarHandle INT =
            ValueLayout.JAVA_INT.withOrder(ByteOrder.LITTLE_ENDIAN).varHandle();
    private static final VarHandle LONG =
            ValueLayout.JAVA_LONG.withOrder(ByteOrder.LITTLE_ENDIAN).varHandle();
    private static final VarHandle INT_OF_BYTES =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG_OF_BYTES =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong PLAIN_LONG =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    /** Other sizes, and memory on the heap, are atomic only among the fabric's requests. */
    static void apply(Atomics atomic, MemorySegment memory, long offset) {
        int size = atomic.size();
        if (size == Long.BYTES && memory.isNative()) {
            long held;
            do {
                held = (long) LONG.getVolatile(memory, offset);
                LONG_OF_BYTES.set(atomic.before, 0, held);
                atomic.compute();
            } while (!LONG.compareAndSet(
                    memory, offset, held, (long) LONG_OF_BYTES.get(atomic.after, 0)));
        } else if (size == Integer.BYTES && memory.isNative()) {
            int held;
            do {
                held = (int) INT.getVolatile(memory, offset);
                INT_OF_BYTES.set(atomic.before, 0, held);
                atomic.compute();
            } while (!INT.compareAndSet(
                    memory, offset, held, (int) INT_OF_BYTES.get(atomic.after, 0)));
        } else {
            MemorySegment.copy(memory, JAVA_BYTE, offset, atomic.before, 0, size);
            atomic.compute();
            MemorySegment.copy(atomic.after, 0, memory, JAVA_BYTE, offset, size);
        }
    }

    /**
     * A thread that reads the value with acquire semantics also sees all that was stored before.
     */
    static void publish(MemorySegment memory, long offset, long value) {
        if (memory.isNative()) {
            LONG.setRelease(memory, offset, value);
        } else {
            memory.set(PLAIN_LONG, offset, value);
        }
    }
}
