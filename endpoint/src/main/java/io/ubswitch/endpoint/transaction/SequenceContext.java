package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.support.IntMap;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The target's order for one send queue under ROT (section 7.3.3.3). A TASSN is settled once
 * nothing later need wait for it, and a request that waits runs when all before it are settled.
 */
final class SequenceContext {
    private static final int WINDOW = 2048;

    final int rcId;
    int waitedPeriods;
    boolean isClosed;

    private final BitSet settled = new BitSet();
    private final BitSet refused = new BitSet();
    private final IntMap<HeldRequest> held = new IntMap<>();
    private int next;

    SequenceContext(int rcId, int firstTassn) {
        this.rcId = rcId;
        next = firstTassn & Flow.TASSN_MASK;
    }

    /** Whether a request that others wait for can have this TASSN now. */
    boolean expects(int tassn) {
        return isInWindow(tassn) && !settled.get(tassn % WINDOW) && held.get(tassn) == null;
    }

    boolean isTurnOf(int tassn) {
        return tassn == next;
    }

    /** An initiator retries only once all that it sent is answered, so nothing may wait then. */
    boolean mayHold() {
        return refused.isEmpty() && !isClosed;
    }

    boolean holdsAny() {
        return held.size() > 0;
    }

    /** The request was refused, and will come again; or it has come again. */
    void setRefused(int tassn, boolean isRefused) {
        if (isInWindow(tassn)) {
            refused.set(tassn % WINDOW, isRefused);
        }
    }

    void settle(int tassn) {
        if (!isInWindow(tassn)) {
            return;
        }
        settled.set(tassn % WINDOW);
        refused.clear(tassn % WINDOW);
        for (; settled.get(next % WINDOW); next = (next + 1) & Flow.TASSN_MASK) {
            settled.clear(next % WINDOW);
            waitedPeriods = 0;
        }
    }

    void hold(int tassn, HeldRequest request) {
        held.put(tassn, request);
    }

    /** A request that need wait no longer, because its turn has come or it cannot be kept. */
    @Nullable HeldRequest takeReady() {
        int tassn = next;
        if (held.get(tassn) == null && !mayHold()) {
            tassn = held.anyKey();
        }
        HeldRequest request = held.get(tassn);
        held.remove(tassn);
        return request;
    }

    private boolean isInWindow(int tassn) {
        return ((tassn - next) & Flow.TASSN_MASK) < WINDOW;
    }
}
