package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Context;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/**
 * This node's memory, which one other node at a time {@linkplain CachedSegment#borrow borrows} and
 * caches (section 8.2.6). Use the memory here only between {@link #recall} and {@link #offer}, or
 * after closing. Each borrower has a TokenID and a token of its own, which end with its loan.
 *
 * <p>Any thread may use it; its context cannot be caller-driven.
 */
public final class LentSegment implements AutoCloseable {
    private static final int USUAL_RANGE_BYTES = 64 * 1024;

    private final Home home;

    LentSegment(Home home) {
        this.home = home;
    }

    /**
     * Offers native memory of up to 1 TiB to those who know the token. Leases last 10 seconds.
     * Accesses to a mapped file wait until one lease has passed; see {@link #endGrace}.
     *
     * @param name of up to 248 bytes
     * @throws IllegalArgumentException if the name is taken, or the memory cannot be registered
     */
    public static LentSegment lend(Context context, String name, MemorySegment memory, int token) {
        return lend(context, name, memory, token, Terms.USUAL_LEASE);
    }

    /**
     * The same on other terms.
     *
     * @param lease how long a silent borrower keeps the memory: 10 ms to 1 hour
     */
    public static LentSegment lend(
            Context context, String name, MemorySegment memory, int token, Duration lease) {
        long length = memory.byteSize();
        Terms terms = Terms.of(length, Terms.rangeBytesFor(length, USUAL_RANGE_BYTES), lease);
        return new LentSegment(
                Home.open(context, Home.Offer.LENT, name, memory, token, terms, System::nanoTime));
    }

    /**
     * As {@link SharedSegment#endGrace}.
     *
     * @return this segment
     */
    public LentSegment endGrace() {
        home.endGrace();
        return this;
    }

    /** Whether a node has it now. */
    boolean isBorrowed() {
        return home.holders() > 0;
    }

    /**
     * Stops offering the memory, and waits until the borrower, if there is one, has written back
     * and returned it. For a silent one that takes a lease.
     *
     * @return false if the latest loan was broken off, so that stores of its borrower may be
     *     missing
     * @throws IllegalStateException if it is closed
     */
    public boolean recall() throws InterruptedException {
        return home.recall();
    }

    /**
     * Lets the memory be borrowed again after a recall.
     *
     * @throws IllegalStateException if it is closed
     */
    public void offer() {
        home.offer();
    }

    /** Recalls the memory for good. Close it before its context. */
    @Override
    public void close() {
        home.close();
    }
}
