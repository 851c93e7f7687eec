package io.ubswitch.testkit;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.wire.transaction.Btah;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/**
 * Starts an endpoint's requests late and out of turn. It gets them after their send queue has
 * enforced fences and the order that the sender must keep, so it need keep only what is left to the
 * path or the target: strong order, and the order of messages (section 7.3.2).
 *
 * <p>Requests of one step keep their order, so one that overtakes is a whole step ahead, and a peer
 * has time to see that. Only steps that were taken count, so a pause of the machine closes no gap.
 */
final class Shuffler {
    static final long OFF = 0;

    private static final int MOST_STEPS = 4;

    private record Held(long dueStep, long serial, Work work, Work.Outlet outlet) {}

    /** When the last of an outlet's requests that others may have to follow are due. */
    private static final class Latest {
        long orderedStep;
        long messageStep;
    }

    private final RandomGenerator random;
    private final LongSupplier stepNs;
    private final PriorityQueue<Held> held =
            new PriorityQueue<>(
                    Comparator.comparingLong(Held::dueStep).thenComparingLong(Held::serial));
    private final Map<Work.Outlet, Latest> latestByOutlet = new HashMap<>();
    private long serial;
    private long step;
    private long nextStepNs = NO_DEADLINE;
    private boolean isReleasing;

    Shuffler(RandomGenerator random, LongSupplier stepNs) {
        this.random = random;
        this.stepNs = stepNs;
    }

    boolean holds(Work work, Work.Outlet outlet) {
        if (isReleasing || stepNs.getAsLong() == OFF) {
            return false;
        }
        Latest latest = latestByOutlet.computeIfAbsent(outlet, _ -> new Latest());
        long dueStep = step + 1 + random.nextInt(MOST_STEPS);
        if (work.order == Btah.ODR_SO) {
            dueStep = Math.max(dueStep, latest.orderedStep);
        }
        if (work.isOrderedMessage()) {
            dueStep = Math.max(dueStep, latest.messageStep);
            latest.messageStep = dueStep;
        }
        if (work.order != Btah.ODR_NO) {
            latest.orderedStep = Math.max(dueStep, latest.orderedStep);
        }
        held.add(new Held(dueStep, serial++, work, outlet));
        return true;
    }

    void forget(Work.Outlet outlet) {
        if (latestByOutlet.remove(outlet) != null) {
            held.removeIf(each -> each.outlet().equals(outlet));
        }
    }

    long poll(long nowNs) {
        if (nowNs >= nextStepNs) {
            takeStep();
        }
        if (held.isEmpty()) {
            latestByOutlet.clear();
            nextStepNs = NO_DEADLINE;
        } else if (nextStepNs == NO_DEADLINE) {
            nextStepNs = nowNs + stepNs.getAsLong();
        }
        return nextStepNs;
    }

    private void takeStep() {
        step++;
        nextStepNs = NO_DEADLINE;
        isReleasing = true;
        while (!held.isEmpty() && held.element().dueStep() <= step) {
            Held next = held.remove();
            next.outlet().onReleased(next.work());
        }
        isReleasing = false;
    }
}
