package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Atomic;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.internal.Checks;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Memory on the fabric with synchronous loads, stores and atomics. Any thread may use it.
 *
 * <p>Values are little-endian. Each must be aligned to its size, and is never torn. A bulk access
 * is not one step, but no other access through the fabric tears an aligned word in it. An access
 * that fails or is interrupted may still take effect.
 *
 * <p>Every access throws {@link IndexOutOfBoundsException} if it leaves the memory, {@link
 * IllegalArgumentException} if it is misaligned, and {@link IllegalStateException} after closing.
 */
public abstract sealed class FabricMemory implements AutoCloseable
        permits MappedSegment, OwnedMemory {
    private final long length;

    /** The address that alignment is counted from. */
    private final long origin;

    FabricMemory(long length, long origin) {
        this.length = length;
        this.origin = origin;
    }

    /** Its size in bytes. */
    public final long length() {
        return length;
    }

    /** Loads a {@code byte}. */
    public final byte getByte(long offset) throws FabricException, InterruptedException {
        return (byte) loadWord(aligned(offset, Byte.BYTES), Byte.BYTES);
    }

    /** Stores a {@code byte}. */
    public final void putByte(long offset, byte value)
            throws FabricException, InterruptedException {
        storeWord(aligned(offset, Byte.BYTES), Byte.BYTES, value);
    }

    /** Loads a {@code short}. */
    public final short getShort(long offset) throws FabricException, InterruptedException {
        return (short) loadWord(aligned(offset, Short.BYTES), Short.BYTES);
    }

    /** Stores a {@code short}. */
    public final void putShort(long offset, short value)
            throws FabricException, InterruptedException {
        storeWord(aligned(offset, Short.BYTES), Short.BYTES, value);
    }

    /** Loads an {@code int}. */
    public final int getInt(long offset) throws FabricException, InterruptedException {
        return (int) loadWord(aligned(offset, Integer.BYTES), Integer.BYTES);
    }

    /** Stores an {@code int}. */
    public final void putInt(long offset, int value) throws FabricException, InterruptedException {
        storeWord(aligned(offset, Integer.BYTES), Integer.BYTES, value);
    }

    /** Loads a {@code long}. */
    public final long getLong(long offset) throws FabricException, InterruptedException {
        return loadWord(aligned(offset, Long.BYTES), Long.BYTES);
    }

    /** Stores a {@code long}. */
    public final void putLong(long offset, long value)
            throws FabricException, InterruptedException {
        storeWord(aligned(offset, Long.BYTES), Long.BYTES, value);
    }

    /** Loads a {@code float}. */
    public final float getFloat(long offset) throws FabricException, InterruptedException {
        return Float.intBitsToFloat(getInt(offset));
    }

    /** Stores a {@code float}. */
    public final void putFloat(long offset, float value)
            throws FabricException, InterruptedException {
        putInt(offset, Float.floatToRawIntBits(value));
    }

    /** Loads a {@code double}. */
    public final double getDouble(long offset) throws FabricException, InterruptedException {
        return Double.longBitsToDouble(getLong(offset));
    }

    /** Stores a {@code double}. */
    public final void putDouble(long offset, double value)
            throws FabricException, InterruptedException {
        putLong(offset, Double.doubleToRawLongBits(value));
    }

    /** Fills all of a buffer, which may be on the heap and need not be registered. */
    public final void get(long offset, MemorySegment into)
            throws FabricException, InterruptedException {
        get(offset, into, 0, into.byteSize());
    }

    /** Fills a part of a buffer. */
    public final void get(long offset, MemorySegment into, long intoOffset, long bytes)
            throws FabricException, InterruptedException {
        checkBulk(offset, into, intoOffset, bytes);
        Checks.writable("buffer", into);
        load(offset, into, intoOffset, bytes);
    }

    /** Stores all of a buffer, which may be on the heap and need not be registered. */
    public final void put(long offset, MemorySegment from)
            throws FabricException, InterruptedException {
        put(offset, from, 0, from.byteSize());
    }

    /** Stores a part of a buffer. */
    public final void put(long offset, MemorySegment from, long fromOffset, long bytes)
            throws FabricException, InterruptedException {
        checkBulk(offset, from, fromOffset, bytes);
        store(offset, from, fromOffset, bytes);
    }

    /** Adds to an {@code int}, and returns the value from before. */
    public final int getAndAddInt(long offset, int addend)
            throws FabricException, InterruptedException {
        return (int)
                update(Atomic.FETCH_ADD, aligned(offset, Integer.BYTES), Integer.BYTES, addend, 0);
    }

    /** Stores an {@code int}, and returns the value from before. */
    public final int getAndSetInt(long offset, int value)
            throws FabricException, InterruptedException {
        return (int) update(Atomic.SWAP, aligned(offset, Integer.BYTES), Integer.BYTES, value, 0);
    }

    /** Stores an {@code int} if memory has the expected one, and returns the value from before. */
    public final int compareAndExchangeInt(long offset, int expected, int value)
            throws FabricException, InterruptedException {
        return (int)
                update(
                        Atomic.COMPARE_SWAP,
                        aligned(offset, Integer.BYTES),
                        Integer.BYTES,
                        value,
                        expected);
    }

    /** Adds to a {@code long}, and returns the value from before. */
    public final long getAndAddLong(long offset, long addend)
            throws FabricException, InterruptedException {
        return update(Atomic.FETCH_ADD, aligned(offset, Long.BYTES), Long.BYTES, addend, 0);
    }

    /** Stores a {@code long}, and returns the value from before. */
    public final long getAndSetLong(long offset, long value)
            throws FabricException, InterruptedException {
        return update(Atomic.SWAP, aligned(offset, Long.BYTES), Long.BYTES, value, 0);
    }

    /** Stores a {@code long} if memory has the expected one, and returns the value from before. */
    public final long compareAndExchangeLong(long offset, long expected, long value)
            throws FabricException, InterruptedException {
        return update(
                Atomic.COMPARE_SWAP, aligned(offset, Long.BYTES), Long.BYTES, value, expected);
    }

    /** Keeps only these bits of a {@code long}, and returns the value from before. */
    public final long getAndBitwiseAndLong(long offset, long bits)
            throws FabricException, InterruptedException {
        return update(Atomic.FETCH_AND, aligned(offset, Long.BYTES), Long.BYTES, bits, 0);
    }

    /** Sets these bits of a {@code long}, and returns the value from before. */
    public final long getAndBitwiseOrLong(long offset, long bits)
            throws FabricException, InterruptedException {
        return update(Atomic.FETCH_OR, aligned(offset, Long.BYTES), Long.BYTES, bits, 0);
    }

    /** Flips these bits of a {@code long}, and returns the value from before. */
    public final long getAndBitwiseXorLong(long offset, long bits)
            throws FabricException, InterruptedException {
        return update(Atomic.FETCH_XOR, aligned(offset, Long.BYTES), Long.BYTES, bits, 0);
    }

    /** Ends this node's use of the memory. Closing again does nothing. */
    @Override
    public abstract void close() throws FabricException;

    abstract long loadWord(long offset, int size) throws FabricException, InterruptedException;

    abstract void storeWord(long offset, int size, long value)
            throws FabricException, InterruptedException;

    abstract long update(Atomic operation, long offset, int size, long operand, long expected)
            throws FabricException, InterruptedException;

    abstract void load(long offset, MemorySegment into, long intoOffset, long bytes)
            throws FabricException, InterruptedException;

    abstract void store(long offset, MemorySegment from, long fromOffset, long bytes)
            throws FabricException, InterruptedException;

    final long aligned(long offset, int size) {
        checkRange(offset, size);
        if (((origin + offset) & (size - 1)) != 0) {
            throw new IllegalArgumentException(
                    "a value of %d bytes must be aligned to that in its Home's memory, and offset %d is not"
                            .formatted(size, offset));
        }
        return offset;
    }

    final void checkRange(long offset, long bytes) {
        Checks.range("memory", offset, bytes, length);
    }

    private void checkBulk(long offset, MemorySegment buffer, long bufferOffset, long bytes) {
        checkRange(offset, bytes);
        Objects.checkFromIndexSize(bufferOffset, bytes, buffer.byteSize());
    }
}
