package io.ubswitch.endpoint.transaction;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.support.Events;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.endpoint.transport.ConduitUser;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.status.Behaviour;
import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import org.jspecify.annotations.Nullable;

/** Takes one channel's requests, one after the other: decides when each may run, and answers it. */
final class Reception {
    /** A page fault asks for a wait of 2 µs × 2^6. */
    private static final int PAGE_FAULT_TIMER = 6;

    private enum State {
        BETWEEN_REQUESTS,
        EXECUTING,
        /** The request has come before its turn, and its packets are being kept. */
        HOLDING,
        /** The request has had its response, and the rest of its packets mean nothing. */
        DISCARDING
    }

    private final Entity entity;
    private final Conduit<Peer> conduit;
    private final Target target;
    private final Incoming request = new Incoming();
    private final Delivery delivery;
    private final Execution execution;
    private State state = State.BETWEEN_REQUESTS;
    private int channel;
    private @Nullable SequenceContext context;
    private @Nullable HeldRequest held;

    /** What the transport is to say of the request's last packet. */
    private int transportStatus;

    Reception(Entity entity, Conduit<Peer> conduit, Target target) {
        this.entity = entity;
        this.conduit = conduit;
        this.target = target;
        delivery = new Delivery(entity, conduit, request);
        execution = new Execution(entity, request, delivery);
    }

    boolean isInRequest() {
        return state != State.BETWEEN_REQUESTS;
    }

    boolean holdsBuffer() {
        return delivery.receive() != null;
    }

    /** The sequence context of the latest request. */
    @Nullable SequenceContext context() {
        return context;
    }

    int onPacket(Packet packet, int arrivalChannel) {
        boolean isFirst = state == State.BETWEEN_REQUESTS;
        if (isFirst) {
            state = State.EXECUTING;
            channel = arrivalChannel;
            transportStatus = ConduitUser.ACCEPTED;
            request.begin(packet);
        }
        if (state != State.DISCARDING) {
            Syndrome result = request.check(packet, conduit.mtu());
            result = isFirst ? admit(result) : result;
            if (result == Syndrome.NONE) {
                result = held == null ? execution.execute(packet, isFirst) : hold(packet, held);
            }
            if (result != Syndrome.NONE || (packet.isLast() && state == State.EXECUTING)) {
                finish(result);
            }
        }
        if (!packet.isLast()) {
            return ConduitUser.ACCEPTED;
        }
        state = State.BETWEEN_REQUESTS;
        return transportStatus;
    }

    /** Returns whether that ended a message in progress. */
    boolean onJettyFlushed(int jettyId, Syndrome cause) {
        Work receive = delivery.receive();
        if (receive == null || (receive.localId != jettyId && receive.owner.id() != jettyId)) {
            return false;
        }
        delivery.finish(cause);
        finish(Syndrome.JETTY_UNKNOWN);
        return true;
    }

    void onFailure() {
        delivery.finish(Syndrome.MESSAGE_ABANDONED);
        dropHeld();
        state = State.BETWEEN_REQUESTS;
    }

    /** Places a request in its queue's order, even one that is at fault. */
    private Syndrome admit(Syndrome fault) {
        boolean isRot = request.rcType == Btah.RC_TYPE_SCID;
        context = isRot ? target.contexts().find(request.rcId) : null;
        if (isRot && context == null) {
            return Syndrome.SEQUENCE_CONTEXT_UNKNOWN;
        }
        Syndrome turn = context == null ? gateTurn() : contextTurn(context);
        if (fault != Syndrome.NONE || turn != Syndrome.NONE) {
            return fault != Syndrome.NONE ? fault : turn;
        }
        if ((isNeverAnswered() && !isAllowedUnanswered()) || (isRot && isWriteback())) {
            return Syndrome.REQUEST_UNSUPPORTED;
        }
        boolean announcesData =
                request.opcode == TaOpcode.WRITE_WITH_NOTIFY
                        || request.opcode == TaOpcode.WRITE_WITH_IMMEDIATE;
        return announcesData
                        && held == null
                        && (request.order & Btah.ODR_SO) != 0
                        && target.gate().followsPoison(request)
                ? Syndrome.REQUEST_POISONED
                : Syndrome.NONE;
    }

    private Syndrome gateTurn() {
        return target.gate().stops(request) ? Syndrome.OUT_OF_TURN : Syndrome.NONE;
    }

    private Syndrome contextTurn(SequenceContext sequence) {
        request.rcId = sequence.rcId;
        if (!request.holdsBack()) {
            sequence.settle(request.tassn);
            return Syndrome.NONE;
        }
        if (!sequence.expects(request.tassn)) {
            context = null;
            return Syndrome.REQUEST_MALFORMED;
        }
        sequence.setRefused(request.tassn, false);
        if (!request.waitsItsTurn() || sequence.isTurnOf(request.tassn)) {
            return Syndrome.NONE;
        }
        if (!sequence.mayHold()) {
            return Syndrome.OUT_OF_TURN;
        }
        state = State.HOLDING;
        held = entity.heldRequests.take();
        held.channel = channel;
        return Syndrome.NONE;
    }

    private Syndrome hold(Packet packet, HeldRequest packets) {
        SequenceContext sequence = requireNonNull(context);
        if (sequence.isClosed || !sequence.expects(request.tassn)) {
            return Syndrome.REQUEST_MALFORMED;
        }
        if (!target.contexts().keep(packet, packets)) {
            return Syndrome.OUT_OF_TURN;
        }
        if (packet.isLast()) {
            sequence.hold(request.tassn, packets);
            held = null;
        }
        return Syndrome.NONE;
    }

    private void dropHeld() {
        if (held != null) {
            target.contexts().free(held);
            held = null;
        }
    }

    private void finish(Syndrome result) {
        state = State.DISCARDING;
        dropHeld();
        delivery.finish(result);
        if (result.behaviour() == Behaviour.RETRY) {
            askAgain(result);
            return;
        }
        if (context != null) {
            context.settle(request.tassn);
        }
        if (result == Syndrome.NONE) {
            confirm();
        } else if (result.behaviour() == Behaviour.DROP) {
            drop(result);
        } else {
            refuse(result);
        }
    }

    private void confirm() {
        if (isSilent() || isAnsweredByTransport()) {
            return;
        }
        int scid =
                request.asksForContext && mayOrder()
                        ? target.contexts().open(request.rcId, request.tassn + 1)
                        : Flow.NO_CONTEXT;
        boolean hasData = TaOpcode.fetches(request.opcode);
        int rspst = execution.isOnlyAccepted() ? Atah.RSPST_ACCEPTED : Atah.RSPST_SUCCESS;
        if (!hasData && scid == Flow.NO_CONTEXT && target.tryMerge(request, channel, rspst)) {
            return;
        }
        Response response = target.respond(request, channel, rspst, 0);
        if (hasData) {
            execution.fill(response);
        }
        if (scid != Flow.NO_CONTEXT) {
            response.grant(scid);
        }
    }

    /** Where the transport's acknowledgement is the answer, silence would pass for success. */
    private void drop(Syndrome cause) {
        entity.tally.count(cause);
        if (!isSilent() && isAnsweredByTransport()) {
            answer(Atah.RSPST_ERROR, Atah.RSPINFO_REMOTE_ABORT);
        }
    }

    /** What will not be answered, or has no code for this, cannot be asked for again. */
    private void askAgain(Syndrome cause) {
        entity.tally.count(cause);
        if (isSilent()) {
            entity.tally.count(Syndrome.MESSAGE_DROPPED);
            if (request.opcode == TaOpcode.WRITE) {
                target.gate().onPoisoned(request);
            }
            return;
        }
        if (request.holdsBack() && context != null) {
            context.setRefused(request.tassn, true);
        } else if (request.holdsBack()) {
            target.gate().onRefused(request);
        }
        if (cause == Syndrome.PAGE_NOT_PRESENT) {
            answer(Atah.RSPST_PAGE_FAULT, PAGE_FAULT_TIMER);
        } else {
            answer(Atah.RSPST_RNR, delivery.notReadyTimer());
        }
    }

    /** Only the coarse status goes on the wire, so a stranger cannot tell which check failed. */
    private void refuse(Syndrome cause) {
        if (cause == Syndrome.REQUEST_POISONED
                && request.opcode == TaOpcode.WRITE
                && request.holdsBack()
                && !request.isRetry) {
            target.gate().onPoisoned(request);
        }
        entity.environment.events.raise(
                new Events.Entry(
                        cause,
                        conduit.peerCna(),
                        request.rcId,
                        request.tassn,
                        request.address,
                        request.length));
        if (!isSilent()) {
            boolean isUnsupported = cause.status() == Status.REMOTE_UNSUPPORTED_REQUEST;
            answer(
                    Atah.RSPST_ERROR,
                    isUnsupported ? Atah.RSPINFO_UNSUPPORTED_REQUEST : Atah.RSPINFO_REMOTE_ABORT);
        }
    }

    /** An ATAH and an RTPH have the same codes for these. */
    private void answer(int rspst, int rspinfo) {
        if (isAnsweredByTransport()) {
            transportStatus = ConduitUser.refusal(rspst, rspinfo);
        } else {
            target.respond(request, channel, rspst, rspinfo);
        }
    }

    private boolean mayOrder() {
        return conduit.profile().answers() == Profile.Answers.BY_TAACK;
    }

    private boolean isAnsweredByTransport() {
        return conduit.profile().answers() == Profile.Answers.BY_TPACK
                && !TaOpcode.fetches(request.opcode);
    }

    private boolean isNeverAnswered() {
        return conduit.profile().answers() == Profile.Answers.NEVER
                || conduit.profile().transport() == TransportMode.UTP;
    }

    private boolean isAllowedUnanswered() {
        return request.opcode == TaOpcode.SEND
                || request.opcode == TaOpcode.SEND_WITH_IMMEDIATE
                || isOneWay();
    }

    private boolean isWriteback() {
        return request.opcode == TaOpcode.WRITEBACK || request.opcode == TaOpcode.WRITEBACK_WITH_BE;
    }

    private boolean isOneWay() {
        return request.opcode == TaOpcode.PREFETCH_TGT || request.opcode == TaOpcode.MANAGEMENT;
    }

    private boolean isSilent() {
        return isNeverAnswered()
                || isOneWay()
                || (request.wantsNoTaack && !TaOpcode.fetches(request.opcode));
    }
}
