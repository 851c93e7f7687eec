package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Context;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/**
 * This node's memory, which up to 4,096 others {@linkplain CachedSegment#join cache}. Until it is
 * closed, use the memory only through this object, whose accesses take ownership like theirs. Any
 * thread may use it; its context cannot be caller-driven.
 */
public final class SharedSegment extends OwnedMemory {
    private static final int USUAL_RANGE_BYTES = 4096;

    private final Home home;

    SharedSegment(Home home) {
        super(home, Ownership.READ);
        this.home = home;
    }

    /**
     * Shares native memory of up to 1 TiB with all who know the token. Leases last 10 seconds.
     * Ranges have 4 KiB, or more in memory of over 1 GiB. Accesses to a mapped file wait until one
     * lease has passed; see {@link #endGrace}.
     *
     * @param name of up to 248 bytes
     * @throws IllegalArgumentException if the name is taken, or the memory cannot be registered
     */
    public static SharedSegment share(
            Context context, String name, MemorySegment memory, int token) {
        int rangeBytes = Terms.rangeBytesFor(memory.byteSize(), USUAL_RANGE_BYTES);
        return share(context, name, memory, token, rangeBytes, Terms.USUAL_LEASE);
    }

    /**
     * The same on other terms.
     *
     * @param rangeBytes a multiple of 64 up to 16 MiB, which makes at most 262,144 ranges
     * @param lease how long a silent holder keeps its ranges: 10 ms to 1 hour
     */
    public static SharedSegment share(
            Context context,
            String name,
            MemorySegment memory,
            int token,
            int rangeBytes,
            Duration lease) {
        Terms terms = Terms.of(memory.byteSize(), rangeBytes, lease);
        return new SharedSegment(
                Home.open(
                        context, Home.Offer.SHARED, name, memory, token, terms, System::nanoTime));
    }

    /**
     * Ends the grace period of a mapped file: its first lease, in which no node gets ownership,
     * since the holders of an earlier Home may still use their caches. That is safe if the file is
     * new, or its last Home closed it.
     *
     * @return this segment
     * @throws IllegalStateException if it is closed
     */
    public SharedSegment endGrace() {
        home.endGrace();
        return this;
    }

    /** How many other nodes have joined, and have neither left nor lost their leases. */
    public int holderCount() {
        return home.holders();
    }

    /**
     * Has every holder write back and leave, which for a silent one takes a lease. The memory is
     * then the caller's again. Close it before its context.
     */
    @Override
    public void close() {
        markClosed();
        home.close();
    }
}
