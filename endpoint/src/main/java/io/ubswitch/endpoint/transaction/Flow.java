package io.ubswitch.endpoint.transaction;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.support.Chain;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The work in progress from one Jetty to one peer: it slices, retries what the target was not ready
 * for, and completes. It exists only while there is work, or under ROT a sequence context.
 */
final class Flow implements Work.Outlet {
    static final int TASSN_MASK = 0xFFFF;

    /** A Jetty's Writebacks have an RCID and a flow of their own, which nothing else can stall. */
    static final int WRITEBACK_BIT = 1 << 19;

    static final int NO_CONTEXT = -1;

    private static final int CONTEXT_DENIED = -2;
    private static final int MAX_SLICES = 512;

    final Chain.Node<Flow> inConduit = new Chain.Node<>(this);
    final Chain.Node<Flow> inLine = new Chain.Node<>(this);
    final Chain.Node<Flow> amongStalled = new Chain.Node<>(this);
    final Chain.Node<Flow> amongContexts = new Chain.Node<>(this);
    @Nullable Flow nextInBucket;

    /** Whether it is in its initiator's line of flows that may have something to send. */
    boolean isInLine;

    /** Whether it has no work, and is kept only for its sequence context. */
    boolean isResting;

    /** The life of the peer that its latest work was for. */
    long peerIncarnation;

    private final Entity entity;
    private final Chain<Work> posted = new Chain<>();
    private final ArrayDeque<Work> unsliced = new ArrayDeque<>(1);
    private final Stall stall = new Stall();

    /** A ring by TASSN, which doubles when it is full. */
    private @Nullable Slice[] slices = new Slice[1];

    private @Nullable Initiator initiator;
    private @Nullable WorkQueues jetty;
    private int rcId;
    private int scid;

    // TASSNs, before they are cut to 16 bits: oldest <= nextRetry <= next.
    private int oldest;
    private int nextRetry;
    private int next;

    private int inFlight;
    private int refused;
    private int openMessages;

    /** The most slices in flight: 1 after a refusal, and one more for each answer. */
    private int allowance;

    Flow(Entity entity) {
        this.entity = entity;
    }

    Flow open(Initiator owner, WorkQueues queues, int id) {
        initiator = owner;
        jetty = queues;
        rcId = id;
        scid = queues.service().mode() == ServiceMode.ROT ? NO_CONTEXT : CONTEXT_DENIED;
        oldest = queues.nextTassn;
        next = oldest;
        inFlight = 0;
        refused = 0;
        openMessages = 0;
        allowance = MAX_SLICES;
        isInLine = false;
        isResting = false;
        peerIncarnation = Remote.ANY_LIFE;
        stall.reset();
        return this;
    }

    void close() {
        WorkQueues queues = requireNonNull(jetty);
        queues.nextTassn += Math.max(0, next - queues.nextTassn);
        jetty = null;
        initiator = null;
        entity.flows.give(this);
    }

    int rcId() {
        return rcId;
    }

    Initiator initiator() {
        return requireNonNull(initiator);
    }

    WorkQueues jetty() {
        return requireNonNull(jetty);
    }

    /** The sequence context that the target has granted, or {@link #NO_CONTEXT}. */
    int scid() {
        return Math.max(scid, NO_CONTEXT);
    }

    /** Whether its one slice in flight asks for a sequence context. */
    boolean isAllocating() {
        return scid == NO_CONTEXT;
    }

    /** That slice has succeeded. Without a context the flow goes on as ROI. */
    void onAllocated(int granted) {
        scid = granted == NO_CONTEXT ? CONTEXT_DENIED : granted;
    }

    int oldestTassn() {
        return oldest;
    }

    boolean isFinished() {
        return oldest == next && posted.first() == null;
    }

    boolean isStalled() {
        return stall.isOn();
    }

    @Override
    public boolean ordersAtTarget() {
        return scid >= 0 || jetty().service().mode() == ServiceMode.ROL;
    }

    @Override
    public void onReleased(Work work) {
        if (entity.meddler != null && entity.meddler.holds(work, this)) {
            return;
        }
        unsliced.addLast(work);
        initiator().onReleased(this);
    }

    void post(Work work) {
        jetty = work.owner; // A well-known id can pass to a new Jetty while old slices are out.
        peerIncarnation =
                work.peerIncarnation == Remote.ANY_LIFE ? peerIncarnation : work.peerIncarnation;
        work.waitedAtPostNs = stall.waitedNs();
        posted.add(work.inFlow);
        if (entity.meddler != null) {
            entity.meddler.onPosted(work);
        }
        work.owner.order().post(work, this);
    }

    /** The next slice to send, if one may go. */
    @Nullable Request nextRequest(Conduit<Peer> conduit) {
        if (stall.isOn() || inFlight >= (isAllocating() ? 1 : allowance)) {
            return null;
        }
        if (refused > 0) {
            return nextRetry();
        }
        for (Work work = unsliced.peekFirst(); work != null; work = unsliced.peekFirst()) {
            if (work.slicedBytes == 0) {
                work.fail(work.owner.lifecycle().objection());
            }
            if (work.peerIncarnation != Remote.ANY_LIFE
                    && conduit.leadsPast(work.peerIncarnation)) {
                work.fail(Syndrome.PEER_RESTARTED);
            }
            if (!work.hasFailed()) {
                return next - oldest == MAX_SLICES || mustWait(work, conduit)
                        ? null
                        : nextSlice(work, conduit);
            }
            unsliced.removeFirst().isSliced = true;
            finishIfAnswered(work);
        }
        return null;
    }

    /** Whether {@link #nextRequest} is worth a try. */
    boolean maySend() {
        return !stall.isOn() && (refused > 0 || !unsliced.isEmpty());
    }

    /** The slice that awaits a response with this TASSN, if there is one. */
    @Nullable Slice find(int tassn) {
        boolean isOpen = ((tassn - oldest) & TASSN_MASK) < next - oldest;
        return isOpen && slice(tassn).awaitsResponse() ? slice(tassn) : null;
    }

    void onAnswered(Slice slice) {
        slice.stopSending();
        Work work = slice.work;
        slice.work = null;
        slice.state = Slice.State.ANSWERED;
        inFlight--;
        openMessages -= slice.isOrderedMessage() ? 1 : 0;
        allowance = Math.min(allowance + 1, MAX_SLICES);
        while (oldest != next && slice(oldest).state == Slice.State.ANSWERED) {
            oldest++;
        }
        if (work != null) {
            work.openSlices--;
            if (!work.hasFailed()) {
                stall.onProgress();
            }
            finishIfAnswered(work);
        }
    }

    /** The target was not ready, and asks for a wait of at least so long. */
    void onRefused(Slice slice, long askedWaitNs) {
        slice.stopSending();
        slice.state = Slice.State.REFUSED;
        inFlight--;
        refused++;
        stall.begin(askedWaitNs);
    }

    /** Runs the stall, and returns its deadline. */
    long tick(long nowNs) {
        long deadlineNs = stall.tick(nowNs, inFlight == 0);
        allowance = 1;
        nextRetry = oldest;
        return deadlineNs;
    }

    int countWaitingPeriod() {
        int most = 0;
        for (int tassn = oldest; tassn != next; tassn++) {
            most =
                    slice(tassn).awaitsResponse()
                            ? Math.max(most, ++slice(tassn).waitedPeriods)
                            : most;
        }
        return most;
    }

    /**
     * Counts a period for the oldest slices, as far as they are messages that the peer has and has
     * not answered. Returns the most that any has waited.
     */
    int countUnansweredPeriod(AnswerWatch watch) {
        int most = 0;
        for (int tassn = oldest; tassn != next; tassn++) {
            Slice slice = slice(tassn);
            if (slice.isUnansweredMessage()) {
                slice.waitedPeriods = watch.mayBeQueued(slice) ? 0 : slice.waitedPeriods + 1;
                most = Math.max(most, slice.waitedPeriods);
            } else if (slice.state != Slice.State.ANSWERED) {
                break;
            }
        }
        return most;
    }

    /** The oldest slice, if it is such a message and has waited too long. */
    @Nullable Slice overdueMessage() {
        Slice slice = find(oldest);
        return slice != null && slice.waitedPeriods >= AnswerWatch.MOST_PERIODS ? slice : null;
    }

    /** Completes all the work. Slices in flight stay, to be answered or cancelled. */
    void flush(Syndrome cause) {
        for (int tassn = oldest; tassn != next; tassn++) {
            slice(tassn).work = null;
            slice(tassn).stopSending();
        }
        for (Work work = posted.first(); work != null; work = posted.first()) {
            work.fail(cause);
            finish(work);
        }
        unsliced.clear();
        if (entity.meddler != null) {
            entity.meddler.onFlushed(this);
        }
    }

    /** Where neither the target nor the path keeps order, the initiator does, by waiting. */
    private boolean mustWait(Work work, Conduit<Peer> conduit) {
        boolean isLastPacket = Slice.isLastPacketNext(work, conduit.mtu());
        if (ordersAtTarget()) {
            // A bare path keeps order, but hides a lost slice from the one that announces it.
            boolean hidesLoss = scid < 0 && conduit.profile().transport() != TransportMode.RTP;
            return hidesLoss && isLastPacket && work.openSlices > 0;
        }
        boolean mayOvertake =
                openMessages > 0
                        && work.isOrderedMessage()
                        && (isLastPacket || work.opcode != TaOpcode.WRITE_WITH_IMMEDIATE)
                        && !work.owner.service().profile().keepsOrder();
        return mayOvertake || (isLastPacket && work.openSlices > 0);
    }

    private Request nextSlice(Work work, Conduit<Peer> conduit) {
        boolean isOnePacket = isAllocating() || conduit.profile().transport() != TransportMode.RTP;
        if (next - oldest == slices.length) {
            growRing();
        }
        Slice slice = slice(next);
        slice.cutFrom(work, isOnePacket ? conduit.mtu() : Slice.MAX_BYTES, conduit.mtu());
        openMessages += slice.isOrderedMessage() ? 1 : 0;
        if (work.isSliced) {
            unsliced.removeFirst();
        }
        return send(next++, slice);
    }

    private Request nextRetry() {
        while (slice(nextRetry).state != Slice.State.REFUSED) {
            nextRetry++;
        }
        Slice slice = slice(nextRetry);
        Work work = slice.work;
        if (work != null
                && (stall.waitedSince(work.waitedAtPostNs) > entity.receiverTimeoutNs
                        || slice.retries == work.owner.service().retryLimit())) {
            work.fail(Syndrome.RECEIVER_NOT_READY);
        }
        slice.prepareRetry();
        refused--;
        entity.tally.sliceRetries++;
        return send(nextRetry++, slice);
    }

    private Request send(int tassn, Slice slice) {
        inFlight++;
        return entity.requests.take().of(initiator(), this, tassn & TASSN_MASK, slice);
    }

    private void finishIfAnswered(Work work) {
        if (work.isSliced && work.openSlices == 0) {
            finish(work);
        }
    }

    private void finish(Work work) {
        work.isFinished = true;
        work.owner.lifecycle().onFinished(work);
        work.owner.order().onFinished(work);
        if (!work.completesInOrder) {
            posted.remove(work.inFlow);
            work.complete();
        }
        for (Work first = posted.first();
                first != null && first.isFinished;
                first = posted.first()) {
            posted.remove(first.inFlow);
            first.complete();
        }
    }

    private void growRing() {
        @Nullable Slice[] larger = new Slice[2 * slices.length];
        for (int tassn = oldest; tassn != next; tassn++) {
            larger[tassn & (larger.length - 1)] = slice(tassn);
        }
        slices = larger;
    }

    private Slice slice(int tassn) {
        int index = tassn & (slices.length - 1);
        Slice slice = slices[index];
        if (slice == null) {
            slice = new Slice();
            slices[index] = slice;
        }
        return slice;
    }
}
