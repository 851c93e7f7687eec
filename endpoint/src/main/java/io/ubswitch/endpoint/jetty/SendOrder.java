package io.ubswitch.endpoint.jetty;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.support.Chain;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.ArrayDeque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The order of one send queue (section 7.3.2), over all of its peers: it holds a request back for a
 * fence, or until what a strongly ordered one must follow is finished or will be ordered elsewhere.
 */
public final class SendOrder {
    enum Stage {
        FENCED,
        WAITING,
        RELEASED
    }

    private final ArrayDeque<Work> fenced = new ArrayDeque<>(0);
    private final ArrayDeque<Work> waiting = new ArrayDeque<>(0);

    /** The unfinished RO and SO requests that are past any fence. */
    private final Chain<Work> ordered = new Chain<>();

    /** What the first waiting request waits for. */
    private @Nullable Work blocker;

    /** Whether the last of the fenced requests was flushed, and its fence awaits the next. */
    private boolean hasLooseFence;

    private int openFetches;
    private int waitingMessages;

    /** Nothing may block a Writeback (section 7.4.2.1), so it passes fences too. */
    public void post(Work work, Work.Outlet outlet) {
        work.outlet = outlet;
        if (hasLooseFence && !work.isWriteback()) {
            work.isFenced = true;
            hasLooseFence = false;
        }
        if (work.isWriteback() || (fenced.isEmpty() && !isStoppedByFence(work))) {
            admit(work);
        } else {
            work.stage = Stage.FENCED;
            fenced.addLast(work);
        }
    }

    /** The request has had its last answer, or was flushed at any stage. */
    public void onFinished(Work work) {
        boolean wasInTheWay = work.equals(blocker) || work.stage == Stage.WAITING;
        if (work.stage == Stage.FENCED) {
            removeFenced(work);
        } else {
            forget(work);
        }
        if (wasInTheWay) {
            releaseWaiting();
        }
        while (!fenced.isEmpty() && !isStoppedByFence(fenced.getFirst())) {
            admit(fenced.removeFirst());
        }
    }

    /** A fence holds back all that follows it, also when its own request is flushed. */
    private void removeFenced(Work work) {
        Iterator<Work> rest = fenced.iterator();
        Work found = rest.next();
        while (!found.equals(work)) {
            found = rest.next();
        }
        rest.remove();
        if (rest.hasNext()) {
            rest.next().isFenced |= work.isFenced;
        } else {
            hasLooseFence |= work.isFenced;
        }
    }

    private boolean isStoppedByFence(Work work) {
        return work.isFenced && openFetches > 0;
    }

    private void admit(Work work) {
        openFetches += TaOpcode.fetches(work.opcode) ? 1 : 0;
        if (work.order != Btah.ODR_NO) {
            ordered.add(work.inOrder);
        }
        if (work.order != Btah.ODR_SO && !(waitingMessages > 0 && work.isOrderedMessage())) {
            release(work);
            return;
        }
        work.stage = Stage.WAITING;
        waiting.addLast(work);
        waitingMessages += work.isOrderedMessage() ? 1 : 0;
        if (waiting.size() == 1) {
            releaseWaiting();
        }
    }

    private void forget(Work work) {
        openFetches -= TaOpcode.fetches(work.opcode) ? 1 : 0;
        if (work.order != Btah.ODR_NO) {
            ordered.remove(work.inOrder);
        }
        if (work.stage == Stage.WAITING) {
            waiting.remove(work);
            waitingMessages -= work.isOrderedMessage() ? 1 : 0;
        }
    }

    private void releaseWaiting() {
        blocker = null;
        while (!waiting.isEmpty() && blocker == null) {
            blocker = blockerOf(waiting.getFirst());
            if (blocker == null) {
                Work work = waiting.removeFirst();
                waitingMessages -= work.isOrderedMessage() ? 1 : 0;
                release(work);
            }
        }
    }

    /**
     * No target can order what went to another. Nor can it order anything behind a Read, whose data
     * it fetches anew for each packet that it sends or resends.
     */
    private static @Nullable Work blockerOf(Work work) {
        if (work.order != Btah.ODR_SO) {
            return null;
        }
        Work.Outlet outlet = requireNonNull(work.outlet);
        for (Work earlier = work.inOrder.previous();
                earlier != null;
                earlier = earlier.inOrder.previous()) {
            if (!outlet.equals(earlier.outlet)
                    || !outlet.ordersAtTarget()
                    || earlier.opcode == TaOpcode.READ) {
                return earlier;
            }
            if (earlier.order == Btah.ODR_SO) {
                return null; // It has been through this already.
            }
        }
        return null;
    }

    private static void release(Work work) {
        work.stage = Stage.RELEASED;
        requireNonNull(work.outlet).onReleased(work);
    }
}
