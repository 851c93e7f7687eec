package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Atomic;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.internal.Checks;
import java.lang.foreign.MemorySegment;

/**
 * A peer's segment, mapped without a cache: each access goes to the peer, and has taken effect
 * there when it returns. Up to 16,384 threads may use it at a time, in a caller-driven context too.
 * Once warm it allocates nothing.
 *
 * {@snippet :
 * try (MappedSegment memory = MappedSegment.map(context, remote)) {
 *     memory.putDouble(8, 2.5);
 *     long ticket = memory.getAndAddLong(0, 1);
 * }
 * }
 */
public final class MappedSegment extends FabricMemory {
    private final AccessUnits units;

    private MappedSegment(Context context, RemoteSegment remote, boolean mayBypass) {
        super(remote.length(), remote.address());
        units = new AccessUnits(() -> new AccessUnit(context, remote, mayBypass));
        units.give(units.take()); // A closed context is refused now, not at the first access.
    }

    /**
     * Maps a segment. Accesses use bypass where its compact format can express them, and a channel
     * otherwise. If a switch drops a bypass frame, its access fails after the peer timeout.
     */
    public static MappedSegment map(Context context, RemoteSegment remote) {
        return new MappedSegment(context, remote, true);
    }

    /** Maps a segment so that every access uses a channel, which survives loss. */
    public static MappedSegment mapOverChannel(Context context, RemoteSegment remote) {
        return new MappedSegment(context, remote, false);
    }

    /**
     * Carries out any atomic, on an aligned integer of 1, 2, 4, 8, 16, 32 or 64 bytes.
     *
     * @param operands holds the operand, and for {@link Atomic#COMPARE_SWAP} the expected value
     *     behind it; the value from before, if the operation returns one, replaces the operand
     */
    public void atomic(Atomic operation, long offset, int size, MemorySegment operands)
            throws FabricException, InterruptedException {
        aligned(offset, Checks.atomicSize(size));
        Checks.writable("buffer", operands);
        AccessUnit unit = units.take();
        try {
            int operandBytes = operation == Atomic.COMPARE_SWAP ? 2 * size : size;
            MemorySegment.copy(operands, 0, unit.buffer(), 0, operandBytes);
            unit.atomic(operation, offset, size);
            MemorySegment.copy(unit.buffer(), 0, operands, 0, size);
        } finally {
            units.give(unit);
        }
    }

    /** How many requests it has sent over bypass. A bulk access may take several. */
    public long bypassRequests() {
        return units.bypassRequests();
    }

    /** How many requests it has sent over a channel. */
    public long channelRequests() {
        return units.channelRequests();
    }

    /** Ends the mapping. Accesses in progress fail at once. */
    @Override
    public void close() {
        units.close();
    }

    @Override
    long loadWord(long offset, int size) throws FabricException, InterruptedException {
        AccessUnit unit = units.take();
        try {
            unit.read(offset, size);
            return LittleEndian.get(unit.buffer(), unit.placeOf(offset), size);
        } finally {
            units.give(unit);
        }
    }

    @Override
    void storeWord(long offset, int size, long value) throws FabricException, InterruptedException {
        AccessUnit unit = units.take();
        try {
            LittleEndian.set(unit.buffer(), unit.placeOf(offset), size, value);
            unit.write(offset, size);
        } finally {
            units.give(unit);
        }
    }

    @Override
    long update(Atomic operation, long offset, int size, long operand, long expected)
            throws FabricException, InterruptedException {
        AccessUnit unit = units.take();
        try {
            LittleEndian.set(unit.buffer(), 0, size, operand);
            LittleEndian.set(unit.buffer(), size, size, expected);
            unit.atomic(operation, offset, size);
            return LittleEndian.get(unit.buffer(), 0, size);
        } finally {
            units.give(unit);
        }
    }

    @Override
    void load(long offset, MemorySegment into, long intoOffset, long bytes)
            throws FabricException, InterruptedException {
        AccessUnit unit = units.take();
        try {
            for (long done = 0; done < bytes; ) {
                long at = offset + done;
                int piece = unit.preparePiece(at, bytes - done);
                unit.read(at, piece);
                MemorySegment.copy(unit.buffer(), unit.placeOf(at), into, intoOffset + done, piece);
                done += piece;
            }
        } finally {
            units.give(unit);
        }
    }

    @Override
    void store(long offset, MemorySegment from, long fromOffset, long bytes)
            throws FabricException, InterruptedException {
        AccessUnit unit = units.take();
        try {
            for (long done = 0; done < bytes; ) {
                long at = offset + done;
                int piece = unit.preparePiece(at, bytes - done);
                MemorySegment.copy(from, fromOffset + done, unit.buffer(), unit.placeOf(at), piece);
                unit.write(at, piece);
                done += piece;
            }
        } finally {
            units.give(unit);
        }
    }
}
