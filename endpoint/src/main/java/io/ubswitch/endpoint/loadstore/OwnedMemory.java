package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Atomic;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.loadstore.Holder.Phase;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Memory that nodes cache under {@link Ownership}, range by range (section 8.2.6). An access first
 * gets the ownership that it needs, and the node keeps that until another needs the range. So each
 * load sees the latest store of any node, and an access to an owned range sends and allocates
 * nothing. Any thread may use it.
 *
 * <p>A store is safe from the loss of its node once it is written back: when another node gets the
 * range, or when {@link #flush}, {@link #release} or {@link #close} has returned.
 *
 * <p>Once the lease has ended or the Home has taken the memory back, every access throws a {@link
 * FabricException}, such as {@link Syndrome#LEASE_EXPIRED} or {@link Syndrome#MEMORY_RECALLED}.
 */
public abstract sealed class OwnedMemory extends FabricMemory permits CachedSegment, SharedSegment {
    /** How many ranges a long access asks for beyond the one that it waits for. */
    private static final int RANGES_AHEAD = 64;

    private final Site site;
    private final Holder holder;
    private final Terms terms;
    private final MemorySegment memory;

    /** What a load asks for. */
    private final Ownership forLoads;

    private boolean isClosed;

    OwnedMemory(Site site, Ownership forLoads) {
        super(site.holder().admission().terms().length(), 0);
        this.site = site;
        this.forLoads = forLoads;
        holder = site.holder();
        terms = holder.admission().terms();
        memory = site.memory();
    }

    /** The size of the ranges that ownership is kept for. The last may be shorter. */
    public final int rangeBytes() {
        return terms.rangeBytes();
    }

    /** This node's state now, for the range that holds this byte. */
    public final Ownership ownership(long offset) {
        checkRange(offset, 1);
        synchronized (site) {
            return holder.ownership(terms.rangeOf(offset), site.nowNs());
        }
    }

    /**
     * Gets at least this ownership of the ranges that these bytes touch, ahead of accesses. It is
     * no lock: another node can take a range at any time.
     */
    public final void acquire(long offset, long bytes, Ownership least)
            throws FabricException, InterruptedException {
        checkRange(offset, bytes);
        if (Objects.requireNonNull(least) == Ownership.INVALID) {
            return;
        }
        for (long at = offset, end = offset + bytes; at < end; at += pieceAt(at, end)) {
            synchronized (site) {
                leave(enter(at, end, least));
            }
        }
    }

    /**
     * Writes back the ranges that these bytes touch, and keeps at most this ownership of them.
     *
     * @throws FabricException if stores of this node are lost
     */
    public final void release(long offset, long bytes, Ownership kept)
            throws FabricException, InterruptedException {
        checkRange(offset, bytes);
        Objects.requireNonNull(kept);
        synchronized (site) {
            requireOpen();
            List<Claim> cessions = new ArrayList<>();
            for (long at = offset, end = offset + bytes; at < end; at += pieceAt(at, end)) {
                cessions.add(holder.cede(terms.rangeOf(at), kept));
            }
            awaitCessions(cessions);
        }
    }

    /**
     * Writes back all of this node's stores, and keeps its ownership.
     *
     * @throws FabricException if some are lost
     */
    public final void flush() throws FabricException, InterruptedException {
        synchronized (site) {
            requireOpen();
            List<Claim> cessions = new ArrayList<>();
            for (int range : holder.dirtyRanges()) {
                cessions.add(holder.cede(range, Ownership.WRITE));
            }
            awaitCessions(cessions);
        }
    }

    /** Refuses further use, and returns whether it was open. */
    final boolean markClosed() {
        synchronized (site) {
            boolean wasOpen = !isClosed;
            isClosed = true;
            return wasOpen;
        }
    }

    final void requireNothingLost() throws FabricException {
        synchronized (site) {
            if (!holder.isClean()) {
                throw site.failure("stores were not written back to");
            }
        }
    }

    @Override
    final long loadWord(long offset, int size) throws FabricException, InterruptedException {
        synchronized (site) {
            Claim claim = enter(offset, offset + size, forLoads);
            try {
                return LittleEndian.get(memory, offset, size);
            } finally {
                leave(claim);
            }
        }
    }

    @Override
    final void storeWord(long offset, int size, long value)
            throws FabricException, InterruptedException {
        update(Atomic.SWAP, offset, size, value, 0);
    }

    @Override
    final long update(Atomic operation, long offset, int size, long operand, long expected)
            throws FabricException, InterruptedException {
        synchronized (site) {
            Claim claim = enter(offset, offset + size, Ownership.WRITE);
            try {
                long before = LittleEndian.get(memory, offset, size);
                if (operation != Atomic.COMPARE_SWAP || before == expected) {
                    LittleEndian.set(memory, offset, size, resultOf(operation, before, operand));
                    markDirty(offset, size);
                }
                return before;
            } finally {
                leave(claim);
            }
        }
    }

    @Override
    final void load(long offset, MemorySegment into, long intoOffset, long bytes)
            throws FabricException, InterruptedException {
        for (long at = offset, end = offset + bytes; at < end; at += pieceAt(at, end)) {
            synchronized (site) {
                Claim claim = enter(at, end, forLoads);
                try {
                    MemorySegment.copy(
                            memory, at, into, intoOffset + at - offset, pieceAt(at, end));
                } finally {
                    leave(claim);
                }
            }
        }
    }

    @Override
    final void store(long offset, MemorySegment from, long fromOffset, long bytes)
            throws FabricException, InterruptedException {
        for (long at = offset, end = offset + bytes; at < end; at += pieceAt(at, end)) {
            synchronized (site) {
                Claim claim = enter(at, end, Ownership.WRITE);
                try {
                    MemorySegment.copy(
                            from, fromOffset + at - offset, memory, at, pieceAt(at, end));
                    markDirty(at, pieceAt(at, end));
                } finally {
                    leave(claim);
                }
            }
        }
    }

    private static long resultOf(Atomic operation, long before, long operand) {
        return switch (operation) {
            case SWAP, COMPARE_SWAP -> operand;
            case FETCH_ADD -> before + operand;
            case FETCH_AND -> before & operand;
            case FETCH_OR -> before | operand;
            case FETCH_XOR -> before ^ operand;
            default -> throw new AssertionError("no accessor uses " + operation);
        };
    }

    /** How many of these bytes lie in the range of the first. */
    private long pieceAt(long offset, long end) {
        return Math.min(end, terms.endOf(terms.rangeOf(offset))) - offset;
    }

    /**
     * Returns once the range of the first byte can be used, for as long as the caller keeps the
     * monitor. A thread waits for one range at a time and pins none meanwhile, so nodes cannot
     * deadlock.
     */
    private @Nullable Claim enter(long offset, long end, Ownership needed)
            throws FabricException, InterruptedException {
        requireOpen();
        int range = terms.rangeOf(offset);
        return holder.permits(range, needed, site.nowNs())
                ? null
                : awaitRange(range, terms.rangeOf(end - 1), needed);
    }

    private Claim awaitRange(int range, int lastRange, Ownership needed)
            throws FabricException, InterruptedException {
        Claim claim = holder.claim(range, needed);
        for (int next = range + 1; next <= Math.min(lastRange, range + RANGES_AHEAD); next++) {
            holder.prefetch(next, needed);
        }
        try {
            site.await(() -> claim.isMet || holder.phase() != Phase.ACTIVE);
        } catch (InterruptedException interrupt) {
            leave(claim);
            throw interrupt;
        }
        holder.onTime(site.nowNs());
        if (holder.phase() != Phase.ACTIVE) {
            requireOpen();
            throw site.failure("cannot use");
        }
        return claim;
    }

    private void leave(@Nullable Claim claim) {
        if (claim != null) {
            holder.drop(claim);
            site.settle();
        }
    }

    private void markDirty(long offset, long bytes) {
        int range = terms.rangeOf(offset);
        int first = (int) (offset - terms.startOf(range));
        holder.onStored(
                range,
                first / Terms.LINE_BYTES,
                Math.ceilDiv(first + (int) bytes, Terms.LINE_BYTES));
    }

    private void awaitCessions(List<Claim> cessions) throws FabricException, InterruptedException {
        for (Claim cession : cessions) {
            site.await(() -> cession.isMet || holder.phase() == Phase.ENDED);
            if (!cession.isMet) {
                requireNothingLost();
            }
        }
    }

    private void requireOpen() {
        if (isClosed) {
            throw new IllegalStateException("the memory is closed");
        }
    }
}
