package io.ubswitch.endpoint.channel;

import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.internal.Checks;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Pages that this member reads as its own memory. Offsets count from the first of them, and values
 * are little-endian. Any thread may use it.
 */
public final class ReceiveMapping implements AutoCloseable {
    private final Pump pump;
    private final Window window;

    ReceiveMapping(Pump pump, Window window) {
        this.pump = pump;
        this.window = window;
    }

    /** The pages, read-only. They stay readable after closing, but no longer follow the puts. */
    public MemorySegment memory() {
        return window.readOnly;
    }

    /**
     * Reads an aligned value with acquire semantics, as a flag must be read: whoever sees a put
     * here also sees that writer's earlier ones.
     */
    public long getLong(long offset) {
        Bounds.value(offset, Long.BYTES, window.readOnly.byteSize());
        return window.load(offset);
    }

    /** The same for 4 bytes. */
    public int getInt(long offset) {
        Bounds.value(offset, Integer.BYTES, window.readOnly.byteSize());
        return (int) window.load(offset);
    }

    /** How many puts, or parts of long ones, have arrived. */
    public long writeCount() {
        return window.writes();
    }

    /**
     * Sleeps until {@link #writeCount} is above a count that was read before looking at the memory.
     *
     * @return false if the timeout passed first
     * @throws IllegalStateException if the mapping is or becomes closed
     */
    public boolean awaitWrite(long seenWrites, Duration timeout)
            throws FabricException, InterruptedException {
        return await(() -> window.writes() > seenWrites, timeout);
    }

    /**
     * Sleeps until an aligned {@code long} has this value. It can miss one that is overwritten
     * soon.
     *
     * @return false if the timeout passed first
     * @throws IllegalStateException if the mapping is or becomes closed
     */
    public boolean awaitLong(long offset, long value, Duration timeout)
            throws FabricException, InterruptedException {
        Bounds.value(offset, Long.BYTES, window.readOnly.byteSize());
        return await(() -> window.load(offset) == value, timeout);
    }

    /** Stops receiving these pages. Their contents are lost if no other member has them. */
    @Override
    public void close() {
        pump.unmap(window);
    }

    private boolean await(BooleanSupplier condition, Duration timeout)
            throws FabricException, InterruptedException {
        boolean holds =
                pump.await(
                        () -> window.isClosed || condition.getAsBoolean(),
                        Checks.timeoutNs(timeout));
        if (window.isClosed) {
            throw new IllegalStateException("the receive mapping is closed");
        }
        return holds;
    }
}
