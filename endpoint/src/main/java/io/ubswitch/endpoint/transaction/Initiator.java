package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.support.Chain;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The requests on one conduit: Jetties take turns by slice, and each response finds its slice. */
final class Initiator {
    /** The most slices unanswered on a conduit, which bounds the target's queue of responses. */
    static final int MAX_IN_FLIGHT = 2048;

    private static final long RETRY_TIMER_UNIT_NS = 2_000;
    private static final int LONGEST_RETRY_TIMER = 19;

    final int salt;

    private final Entity entity;
    private final Conduit<Peer> conduit;
    private final Chain<Flow> flows = new Chain<>();
    private final Chain<Flow> line = new Chain<>();
    private final Chain<Flow> stalled = new Chain<>();
    private @Nullable CompactNumbers compactNumbers;
    private final AnswerWatch watch;
    private final ToIntFunction<Flow> periodCounter;
    private int restingFlows;
    private int inFlight;

    Initiator(Entity entity, Conduit<Peer> conduit) {
        this.entity = entity;
        this.conduit = conduit;
        salt = entity.openFlows.nextSalt();
        watch = new AnswerWatch(entity.environment.settings.timeouts().peerNs());
        periodCounter = flow -> flow.countUnansweredPeriod(watch);
    }

    boolean hasFlows() {
        return flows.size() > 0;
    }

    boolean hasWork() {
        return flows.size() > restingFlows;
    }

    boolean awaitsResponse() {
        return inFlight > 0;
    }

    void post(Work work) {
        int rcId = work.owner.id() ^ (work.isWriteback() ? Flow.WRITEBACK_BIT : 0);
        Flow flow = flowOf(rcId);
        if (flow != null
                && flow.isResting
                && !Remote.areOneLife(flow.peerIncarnation, work.peerIncarnation)) {
            close(flow); // Its sequence context is with another life of the peer.
            flow = null;
        }
        if (flow == null) {
            flow = entity.flows.take().open(this, work.owner, rcId);
            flows.add(flow.inConduit);
            entity.openFlows.add(flow);
        }
        if (compactNumbers == null && work.owner.service().isCompact()) {
            compactNumbers = new CompactNumbers(entity.firstNumber);
        }
        setResting(flow, false);
        flow.post(work);
    }

    void onReleased(Flow flow) {
        enterLine(flow);
        conduit.activate();
    }

    @Nullable Request nextRequest() {
        while (inFlight < MAX_IN_FLIGHT
                && line.size() > 0
                && (compactNumbers == null || compactNumbers.hasRoom())) {
            Flow flow = line.removeFirst();
            Request request = flow.nextRequest(conduit);
            if (request != null) {
                inFlight++;
                watch.onSent(request.slice());
                line.add(flow.inLine);
                if (compactNumbers != null) {
                    request.renumber(compactNumbers);
                }
                return request;
            }
            flow.isInLine = false;
            closeIfFinished(flow);
        }
        return null;
    }

    void onResponse(Packet packet) {
        MemorySegment buffer = packet.buffer();
        long at = packet.at(Header.ATAH);
        int rspst = Atah.rspst(buffer, at);
        boolean isSuccess = rspst == Atah.RSPST_SUCCESS || rspst == Atah.RSPST_ACCEPTED;
        Flow flow = flowOf(Atah.iniRcId(buffer, at));
        // A reply that grants a context has its SCID where the TASSN would be.
        boolean isGrant = Atah.sv(buffer, at);
        if (flow == null || (isGrant && !flow.isAllocating())) {
            onStrayResponse(Atah.iniRcType(buffer, at), Atah.iniRcId(buffer, at));
            return;
        }
        boolean isMerged = isSuccess && !isGrant && Atah.taOpcode(buffer, at) == TaOpcode.TAACK;
        int tassn = isGrant ? flow.oldestTassn() : Atah.iniTassn(buffer, at);
        for (int count = isMerged ? Atah.rspinfo(buffer, at) + 1 : 1; count > 0; count--, tassn++) {
            Slice slice = match(flow, tassn, packet, Atah.taOpcode(buffer, at));
            if (slice != null && isSuccess) {
                slice.onAccepted(rspst == Atah.RSPST_SUCCESS);
                onSuccess(
                        flow, slice, packet, isGrant ? Atah.iniTassn(buffer, at) : Flow.NO_CONTEXT);
            } else if (slice != null) {
                onRefusal(flow, slice, rspst, Atah.rspinfo(buffer, at));
            }
        }
        settle(flow);
    }

    void onCompactResponse(Packet packet) {
        MemorySegment buffer = packet.buffer();
        long at = packet.at(Header.ATAH_COMPACT);
        int number = Atah.iniTassn(buffer, at);
        Flow flow = compactNumbers == null ? null : flowOf(compactNumbers.take(number));
        if (flow == null || compactNumbers == null) {
            entity.tally.count(Syndrome.RESPONSE_UNEXPECTED);
            return;
        }
        int tassn = compactNumbers.tassnOf(number);
        int status = Atah.status(buffer, at);
        Slice slice = match(flow, tassn, packet, Atah.taOpcode(buffer, at));
        if (slice != null && status == Atah.STATUS_DONE) {
            onSuccess(flow, slice, packet, Flow.NO_CONTEXT);
        } else if (slice != null) {
            fail(
                    flow,
                    slice,
                    status == Atah.STATUS_DENIED
                            ? Syndrome.REMOTE_ABORT
                            : Syndrome.RESPONSE_INVALID);
        }
        settle(flow);
    }

    /** The transport has a slice's result, so no response will come. */
    void onStatus(int rcId, int tassn, int rspst, int rspinfo, boolean wasPoisoned) {
        Flow flow = flowOf(rcId);
        Slice slice = flow == null ? null : flow.find(tassn);
        if (flow == null || slice == null) {
            return;
        }
        if (rspst != Atah.RSPST_SUCCESS) {
            onRefusal(flow, slice, rspst, rspinfo);
        } else if (wasPoisoned) {
            fail(flow, slice, Syndrome.REMOTE_ABORT);
        } else {
            finish(flow, slice);
        }
        settle(flow);
    }

    /** While the peer is in the middle of a message of its own, its answers have to wait. */
    long tick(Target target) {
        long nowNs = entity.environment.nowNs;
        if (watch.hasPeriodEnded(nowNs)
                && !target.holdsBuffer()
                && most(periodCounter) >= AnswerWatch.MOST_PERIODS) {
            flows.items().forEach(this::failOverdueMessages);
        }
        long deadlineNs =
                watch.run(
                        nowNs, inFlight > 0 && conduit.profile().transport() == TransportMode.RTP);
        for (int count = stalled.size(); count > 0; count--) {
            Flow flow = stalled.removeFirst();
            deadlineNs = Math.min(deadlineNs, flow.tick(nowNs));
            if (flow.isStalled()) {
                stalled.add(flow.amongStalled);
            } else {
                enterLine(flow);
            }
        }
        return deadlineNs;
    }

    int countWaitingPeriod() {
        return most(Flow::countWaitingPeriod);
    }

    void onJettyFlushed(int jettyId, Syndrome cause) {
        flush(jettyId, cause);
        flush(jettyId ^ Flow.WRITEBACK_BIT, cause);
    }

    void onFailure(Syndrome cause) {
        List<Flow> ended = flows.items();
        ended.forEach(flow -> flow.flush(cause));
        ended.forEach(this::close);
        inFlight = 0;
        if (compactNumbers != null) {
            compactNumbers.clear();
        }
    }

    private @Nullable Flow flowOf(int rcId) {
        return entity.openFlows.find(this, rcId);
    }

    /** The most that the function gives for a flow, or 0. It is called once for each. */
    private int most(ToIntFunction<Flow> function) {
        int most = 0;
        for (Flow flow = flows.first(); flow != null; flow = flow.inConduit.next()) {
            most = Math.max(most, function.applyAsInt(flow));
        }
        return most;
    }

    private void failOverdueMessages(Flow flow) {
        for (Slice slice = flow.overdueMessage(); slice != null; slice = flow.overdueMessage()) {
            fail(flow, slice, Syndrome.MESSAGE_UNANSWERED);
        }
        settle(flow);
    }

    private void flush(int rcId, Syndrome cause) {
        Flow flow = flowOf(rcId);
        if (flow == null) {
            return;
        }
        flow.flush(cause);
        if (flow.isFinished()) {
            line.remove(flow.inLine);
            flow.isInLine = false;
            closeIfFinished(flow);
        }
    }

    /** A target that has lost a sequence context can name only that, and has lost all else too. */
    private void onStrayResponse(int rcType, int id) {
        entity.tally.count(Syndrome.RESPONSE_UNEXPECTED);
        if (rcType == Btah.RC_TYPE_SCID
                && conduit.profile().transport() != TransportMode.RTP
                && most(flow -> flow.scid() == id ? 1 : 0) > 0) {
            conduit.close(Syndrome.CHANNEL_RESET);
        }
    }

    /** The slice that a response is for, unless there is none or the response cannot be its. */
    private @Nullable Slice match(Flow flow, int tassn, Packet packet, int opcode) {
        Slice slice = flow.find(tassn);
        if (slice == null) {
            entity.tally.count(Syndrome.RESPONSE_UNEXPECTED);
        } else if (packet.result() != ParseResult.OK
                || opcode != TaOpcode.responseTo(slice.opcode)) {
            fail(flow, slice, Syndrome.RESPONSE_INVALID);
            return null;
        }
        return slice;
    }

    private void onSuccess(Flow flow, Slice slice, Packet packet, int scid) {
        if (!slice.hasLeft()) {
            fail(flow, slice, Syndrome.RESPONSE_INVALID);
            return;
        }
        watch.onResponse(slice);
        if (TaOpcode.fetches(slice.opcode)) {
            slice.onData(packet);
            if (!packet.isLast()) {
                return;
            }
        }
        if (flow.isAllocating()) {
            flow.onAllocated(scid);
            if (scid != Flow.NO_CONTEXT) {
                entity.openFlows.onContextGranted(flow);
            }
        }
        finish(flow, slice);
    }

    private void onRefusal(Flow flow, Slice slice, int rspst, int rspinfo) {
        boolean asksForRetry = rspst == Atah.RSPST_RNR || rspst == Atah.RSPST_PAGE_FAULT;
        if (!asksForRetry || slice.state == Slice.State.CANCELLED) {
            fail(flow, slice, causeOf(rspst, rspinfo));
            return;
        }
        if (!flow.isStalled()) {
            stalled.add(flow.amongStalled);
        }
        inFlight--;
        flow.onRefused(slice, RETRY_TIMER_UNIT_NS << Math.min(rspinfo, LONGEST_RETRY_TIMER));
    }

    private static Syndrome causeOf(int rspst, int rspinfo) {
        return switch (rspst == Atah.RSPST_ERROR ? rspinfo : 0) {
            case Atah.RSPINFO_UNSUPPORTED_REQUEST -> Syndrome.REMOTE_UNSUPPORTED;
            case Atah.RSPINFO_REMOTE_ABORT -> Syndrome.REMOTE_ABORT;
            default -> Syndrome.RESPONSE_INVALID;
        };
    }

    private void fail(Flow flow, Slice slice, Syndrome cause) {
        slice.fail(cause);
        finish(flow, slice);
    }

    private void finish(Flow flow, Slice slice) {
        inFlight--;
        flow.onAnswered(slice);
    }

    /** Gives a flow that may go on its turn, and frees one that has finished. */
    private void settle(Flow flow) {
        if (flow.maySend()) {
            enterLine(flow);
        } else if (!flow.isInLine) {
            closeIfFinished(flow);
        }
    }

    private void closeIfFinished(Flow flow) {
        if (!flow.isFinished()) {
            return;
        }
        if (flow.scid() == Flow.NO_CONTEXT) {
            close(flow);
        } else if (entity.jetties.get(flow.jetty().id()) != null) {
            setResting(flow, true);
        } else {
            conduit.releaseContext(flow.scid());
            close(flow);
        }
    }

    private void close(Flow flow) {
        setResting(flow, false);
        line.remove(flow.inLine);
        stalled.remove(flow.amongStalled);
        flows.remove(flow.inConduit);
        entity.openFlows.remove(flow);
        flow.close();
    }

    private void setResting(Flow flow, boolean isResting) {
        int change = Boolean.compare(isResting, flow.isResting);
        flow.isResting = isResting;
        restingFlows += change;
        entity.restingFlows += change;
    }

    private void enterLine(Flow flow) {
        if (!flow.isInLine) {
            flow.isInLine = true;
            line.add(flow.inLine);
        }
    }
}
