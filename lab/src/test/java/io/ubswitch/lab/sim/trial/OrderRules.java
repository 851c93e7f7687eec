package io.ubswitch.lab.sim.trial;

import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The order that a send queue promises (section 7.3.2). A request that failed holds nothing back.
 */
final class OrderRules {
    private OrderRules() {}

    /** Checks a successful request against those that its Jetty posted later. */
    static void check(Op earlier, List<Op> posterior) {
        boolean isPastFence = false;
        for (Op later : posterior) {
            if (later.jetty.equals(earlier.jetty)) {
                isPastFence |= later.isFenced;
                String broken = brokenRule(earlier, later, isPastFence);
                if (broken != null) {
                    throw new Violation(broken + ": " + later + " passed " + earlier);
                }
            }
        }
    }

    private static @Nullable String brokenRule(Op earlier, Op later, boolean isPastFence) {
        boolean isSameTarget = earlier.target.equals(later.target);
        boolean drewEarlier = isSameTarget && later.ticket >= 0 && later.ticket < earlier.ticket;
        if (later.order == Btah.ODR_SO
                && earlier.order != Btah.ODR_NO
                && (isSameTarget || earlier.isConfirmed())
                && (drewEarlier || isBefore(later.beganAt(), earlier.doneAt()))) {
            return "strong order was broken";
        }
        if (isPastFence
                && TaOpcode.fetches(earlier.opcode)
                && !later.isWriteback()
                && (drewEarlier
                        || isBefore(
                                later.beganAt(),
                                Math.max(earlier.doneAt(), earlier.result.wholeAt)))) {
            return "a fence was broken";
        }
        if (isSameTarget
                && earlier.completesInOrder
                && later.completesInOrder
                && later.arrival >= 0
                && later.arrival < earlier.arrival) {
            return "messages arrived out of order";
        }
        return null;
    }

    private static boolean isBefore(long moment, long other) {
        return other != Span.NEVER && moment < other;
    }
}
