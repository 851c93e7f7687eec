package io.ubswitch.endpoint.transaction;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The work in progress from one Jetty to one peer: it slices in posting order, retries what the
 * target was not ready for, and completes in posting order. It exists only while there is work.
 */
final class Flow {
    static final int TASSN_MASK = 0xFFFF;

    private static final int MAX_SLICES = 512;
    private static final long LONGEST_BACKOFF_NS = 16_000_000;

    /** Whether it is in its initiator's line of flows that may have something to send. */
    boolean isInLine;

    private final Entity entity;
    private final ArrayDeque<Work> unsliced = new ArrayDeque<>();
    private final ArrayDeque<Work> sliced = new ArrayDeque<>();
    private final @Nullable Slice[] slices = new Slice[MAX_SLICES];
    private @Nullable WorkQueues jetty;

    // TASSNs, before they are cut to 16 bits: oldest <= nextRetry <= next.
    private int oldest;
    private int nextRetry;
    private int next;
    private int inFlight;
    private int refused;

    /** The most slices in flight: 1 after a refusal, and one more for each answer. */
    private int allowance;

    private boolean isStalled;
    private long backoffNs;
    private long retryAtNs;
    private long waitedNs;
    private long waitedAtAnswerNs;

    Flow(Entity entity) {
        this.entity = entity;
    }

    Flow open(WorkQueues owner) {
        jetty = owner;
        oldest = owner.nextTassn;
        next = oldest;
        inFlight = 0;
        refused = 0;
        allowance = MAX_SLICES;
        isInLine = false;
        isStalled = false;
        backoffNs = 0;
        return this;
    }

    void close() {
        requireNonNull(jetty).nextTassn = next;
        jetty = null;
        entity.flows.give(this);
    }

    int rcId() {
        return requireNonNull(jetty).id();
    }

    boolean isFinished() {
        return oldest == next && unsliced.isEmpty();
    }

    boolean isStalled() {
        return isStalled;
    }

    /** Whether {@link #nextRequest} has anything to do. */
    boolean maySend() {
        return !isStalled
                && inFlight < allowance
                && (refused > 0 || (!unsliced.isEmpty() && next - oldest < MAX_SLICES));
    }

    void post(Work work) {
        work.waitedAtPostNs = waitedNs;
        unsliced.addLast(work);
    }

    /** The next slice to send on a channel to this life of the peer, if one may go. */
    @Nullable Request nextRequest(long peerIncarnation) {
        if (!maySend()) {
            return null;
        }
        if (refused > 0) {
            return nextRetry();
        }
        for (Work work = unsliced.peekFirst(); work != null; work = unsliced.peekFirst()) {
            if (work.peerIncarnation != peerIncarnation) {
                work.fail(Syndrome.PEER_RESTARTED);
            }
            if (!work.hasFailed()) {
                return nextSlice(work);
            }
            sliced.addLast(unsliced.removeFirst());
            completeFinishedWork();
        }
        return null;
    }

    /** The slice that awaits a response with this TASSN, if there is one. */
    @Nullable Slice find(int tassn) {
        boolean isOpen = ((tassn - oldest) & TASSN_MASK) < next - oldest;
        return isOpen && slice(tassn).awaitsResponse() ? slice(tassn) : null;
    }

    void onAnswered(Slice slice) {
        Work work = slice.work;
        if (work != null) {
            work.openSlices--;
            noteProgress(work);
        }
        slice.work = null;
        slice.state = Slice.State.ANSWERED;
        inFlight--;
        allowance = Math.min(allowance + 1, MAX_SLICES);
        while (oldest != next && slice(oldest).state == Slice.State.ANSWERED) {
            oldest++;
        }
        completeFinishedWork();
    }

    /** The target was not ready, and asks for a wait of at least so long. */
    void onRefused(Slice slice, long askedWaitNs) {
        slice.state = Slice.State.REFUSED;
        inFlight--;
        refused++;
        if (!isStalled) {
            isStalled = true;
            retryAtNs = NO_DEADLINE;
            backoffNs = Math.max(askedWaitNs, Math.min(2 * backoffNs, LONGEST_BACKOFF_NS));
        }
    }

    /**
     * Runs the stall, and returns its deadline. It begins once all in flight is answered, so that
     * the retries keep their order.
     */
    long tick(long nowNs) {
        if (retryAtNs == NO_DEADLINE && inFlight == 0) {
            retryAtNs = nowNs + backoffNs;
        }
        if (nowNs < retryAtNs) {
            return retryAtNs;
        }
        waitedNs += backoffNs;
        isStalled = false;
        allowance = 1;
        nextRetry = oldest;
        return NO_DEADLINE;
    }

    /** Completes all the work. Slices in flight stay, to be answered or cancelled. */
    void flush(Syndrome cause) {
        for (int tassn = oldest; tassn != next; tassn++) {
            slice(tassn).work = null;
        }
        for (Work work : sliced) {
            if (work.openSlices > 0) {
                work.fail(cause);
            }
            work.complete();
        }
        for (Work work : unsliced) {
            work.fail(cause);
            work.complete();
        }
        sliced.clear();
        unsliced.clear();
    }

    private Request nextSlice(Work work) {
        Slice slice = slice(next);
        slice.cutFrom(work);
        if (work.slicedBytes == work.length) {
            sliced.addLast(unsliced.removeFirst());
        }
        return send(next++, slice, false);
    }

    private Request nextRetry() {
        while (slice(nextRetry).state != Slice.State.REFUSED) {
            nextRetry++;
        }
        Slice slice = slice(nextRetry);
        Work work = slice.work;
        if (work != null
                && waitedNs - Math.max(work.waitedAtPostNs, waitedAtAnswerNs)
                        > entity.receiverTimeoutNs) {
            work.fail(Syndrome.RECEIVER_NOT_READY);
        }
        slice.prepareRetry();
        refused--;
        entity.tally.sliceRetries++;
        return send(nextRetry++, slice, true);
    }

    private Request send(int tassn, Slice slice, boolean isRetry) {
        inFlight++;
        return entity.requests.take().of(rcId(), tassn & TASSN_MASK, slice, isRetry);
    }

    /** A receiver that takes anything at all is slow, not absent. */
    private void noteProgress(Work work) {
        if (!work.hasFailed() && !isStalled) {
            waitedAtAnswerNs = waitedNs;
            backoffNs = 0;
        }
    }

    private void completeFinishedWork() {
        while (!sliced.isEmpty() && sliced.getFirst().openSlices == 0) {
            sliced.removeFirst().complete();
        }
    }

    private Slice slice(int tassn) {
        int index = tassn & (MAX_SLICES - 1);
        Slice slice = slices[index];
        if (slice == null) {
            slice = new Slice();
            slices[index] = slice;
        }
        return slice;
    }
}
