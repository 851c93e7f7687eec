package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Another node's {@link SharedSegment} or {@link LentSegment}, cached here. The cache takes up room
 * only where it is used. Any thread may use it; its context cannot be caller-driven.
 *
 * {@snippet :
 * try (CachedSegment table = CachedSegment.join(context, 0x101, "table", token, timeout)) {
 *     table.getAndAddLong(0, 1);
 * }
 * }
 */
public final class CachedSegment extends OwnedMemory {
    private final Guest guest;

    private CachedSegment(Guest guest, Ownership forLoads) {
        super(guest, forLoads);
        this.guest = guest;
    }

    /**
     * Waits until the Home shares memory under this name, and becomes one of its holders.
     *
     * @throws FabricException if the timeout passes first, or the token is wrong
     */
    public static CachedSegment join(
            Context context, int homeCna, String name, int token, Duration timeout)
            throws FabricException, InterruptedException {
        return open(context, Home.Offer.SHARED, homeCna, name, token, timeout, System::nanoTime);
    }

    /**
     * Waits until the Home lends memory under this name and nobody else has it, and borrows it.
     *
     * @throws FabricException if the timeout passes first, or the token is wrong
     */
    public static CachedSegment borrow(
            Context context, int homeCna, String name, int token, Duration timeout)
            throws FabricException, InterruptedException {
        return open(context, Home.Offer.LENT, homeCna, name, token, timeout, System::nanoTime);
    }

    static CachedSegment open(
            Context context,
            Home.Offer offer,
            int homeCna,
            String name,
            int token,
            Duration timeout,
            LongSupplier clock)
            throws FabricException, InterruptedException {
        Guest guest = Guest.join(context, homeCna, offer.jettyName(name), token, timeout, clock);
        // A borrower has no rival, so it saves asking twice.
        return new CachedSegment(
                guest, offer == Home.Offer.LENT ? Ownership.WRITE : Ownership.READ);
    }

    /**
     * Writes all stores back and gives the memory up, which for borrowed memory returns it. Close
     * it before its context.
     *
     * @throws FabricException if some stores are lost
     */
    @Override
    public void close() throws FabricException {
        if (markClosed()) {
            guest.leave();
            requireNothingLost();
        }
    }
}
