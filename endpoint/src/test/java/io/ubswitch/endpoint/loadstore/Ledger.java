package io.ubswitch.endpoint.loadstore;

import java.util.Arrays;
import java.util.function.BooleanSupplier;

/**
 * The checker's record of stores. Each stores a greater number than all before it, so a smaller
 * number in a line is an older one.
 */
final class Ledger {
    private final long[] latest;
    private final long[] acknowledged;
    private final BooleanSupplier[] isLatestForfeit;
    private long stores;

    Ledger(int lines) {
        latest = new long[lines];
        acknowledged = new long[lines];
        isLatestForfeit = new BooleanSupplier[lines];
        Arrays.fill(isLatestForfeit, (BooleanSupplier) () -> false);
    }

    /** Returns the number to store. It may vanish unacknowledged only with its node's lease. */
    long store(int line, BooleanSupplier hasLostItsLease) {
        isLatestForfeit[line] = hasLostItsLease;
        latest[line] = ++stores;
        return stores;
    }

    void acknowledge(int line, long value) {
        acknowledged[line] = Math.max(acknowledged[line], value);
    }

    void checkLoad(int line, long value) {
        checkKept(line, value);
        if (value != latest[line] && !isLatestForfeit[line].getAsBoolean()) {
            throw new AssertionError(
                    "a stale load: line %d has %d, not %d".formatted(line, value, latest[line]));
        }
    }

    void checkKept(int line, long value) {
        if (value < acknowledged[line]) {
            throw new AssertionError(
                    "an acknowledged update is lost: line %d has %d after %d"
                            .formatted(line, value, acknowledged[line]));
        }
    }
}
