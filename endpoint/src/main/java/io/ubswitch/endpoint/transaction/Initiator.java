package io.ubswitch.endpoint.transaction;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.endpoint.transport.Connection;
import io.ubswitch.endpoint.transport.Packet;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The requests to one peer: Jetties take turns by slice, and each response finds its slice. */
final class Initiator {
    /** The most slices unanswered on a channel, which bounds the target's queue of responses. */
    static final int MAX_IN_FLIGHT = 2048;

    private static final long RETRY_TIMER_UNIT_NS = 2_000;
    private static final int LONGEST_RETRY_TIMER = 19;

    private final Entity entity;
    private final Connection<Peer> connection;
    private final IntMap<Flow> flows = new IntMap<>();
    private final ArrayDeque<Flow> line = new ArrayDeque<>(0);
    private final ArrayDeque<Flow> stalled = new ArrayDeque<>(0);
    private int inFlight;

    Initiator(Entity entity, Connection<Peer> connection) {
        this.entity = entity;
        this.connection = connection;
    }

    boolean hasWork() {
        return flows.size() > 0;
    }

    boolean awaitsResponse() {
        return inFlight > 0;
    }

    void post(Work work) {
        Flow flow = flows.get(work.owner.id());
        if (flow == null) {
            flow = entity.flows.take().open(work.owner);
            flows.put(work.owner.id(), flow);
        }
        flow.post(work);
        enterLine(flow);
    }

    @Nullable Request nextRequest() {
        while (inFlight < MAX_IN_FLIGHT && !line.isEmpty()) {
            Flow flow = line.removeFirst();
            Request request = flow.nextRequest(connection.peerIncarnation());
            if (request != null) {
                inFlight++;
                line.addLast(flow);
                return request;
            }
            flow.isInLine = false;
            settle(flow);
        }
        return null;
    }

    void onResponse(Packet packet) {
        MemorySegment buffer = packet.buffer();
        long at = packet.at(Header.ATAH);
        int opcode = Atah.taOpcode(buffer, at);
        int rspst = Atah.rspst(buffer, at);
        boolean isSuccess = rspst == Atah.RSPST_SUCCESS || rspst == Atah.RSPST_ACCEPTED;
        int count = isSuccess && opcode == TaOpcode.TAACK ? Atah.rspinfo(buffer, at) + 1 : 1;
        Flow flow = flows.get(Atah.iniRcId(buffer, at));
        if (flow == null) {
            entity.tally.count(Syndrome.RESPONSE_UNEXPECTED);
            return;
        }
        for (int tassn = Atah.iniTassn(buffer, at); count > 0; count--, tassn++) {
            Slice slice = flow.find(tassn);
            if (slice == null) {
                entity.tally.count(Syndrome.RESPONSE_UNEXPECTED);
            } else if (packet.result() != ParseResult.OK
                    || opcode != Incoming.responseOpcodeFor(slice.opcode)) {
                fail(flow, slice, tassn, Syndrome.RESPONSE_INVALID);
            } else if (isSuccess) {
                onSuccess(flow, slice, packet);
            } else {
                onRefusal(flow, slice, tassn, rspst, Atah.rspinfo(buffer, at));
            }
        }
        settle(flow);
    }

    long tick(long nowNs) {
        long deadlineNs = NO_DEADLINE;
        for (int count = stalled.size(); count > 0; count--) {
            Flow flow = stalled.removeFirst();
            deadlineNs = Math.min(deadlineNs, flow.tick(nowNs));
            if (flow.isStalled()) {
                stalled.addLast(flow);
            } else {
                enterLine(flow);
            }
        }
        return deadlineNs;
    }

    void onJettyClosed(int jettyId) {
        Flow flow = flows.get(jettyId);
        if (flow == null) {
            return;
        }
        flow.flush(Syndrome.JETTY_CLOSED);
        connection.forEachOperation(
                operation -> {
                    if (operation instanceof Request request && request.rcId() == jettyId) {
                        request.poison();
                    }
                });
        if (flow.isFinished()) {
            line.remove(flow);
            flow.isInLine = false;
            settle(flow);
        }
    }

    void onFailure(Syndrome cause) {
        for (Flow flow : flows.values()) {
            flow.flush(cause);
            flow.close();
        }
        flows.clear();
        line.clear();
        stalled.clear();
        inFlight = 0;
    }

    private void onSuccess(Flow flow, Slice slice, Packet packet) {
        if (slice.opcode == TaOpcode.READ) {
            slice.onReadData(packet);
            if (!packet.isLast()) {
                return;
            }
        }
        finish(flow, slice);
    }

    private void onRefusal(Flow flow, Slice slice, int tassn, int rspst, int rspinfo) {
        boolean asksForRetry = rspst == Atah.RSPST_RNR || rspst == Atah.RSPST_PAGE_FAULT;
        if (!asksForRetry || slice.state == Slice.State.CANCELLED) {
            fail(flow, slice, tassn, causeOf(rspst, rspinfo));
            return;
        }
        stopSending(flow, tassn);
        if (!flow.isStalled()) {
            stalled.addLast(flow);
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

    private void fail(Flow flow, Slice slice, int tassn, Syndrome cause) {
        stopSending(flow, tassn);
        slice.fail(cause);
        finish(flow, slice);
    }

    private void finish(Flow flow, Slice slice) {
        inFlight--;
        flow.onAnswered(slice);
    }

    /** A refusal can come at the first packet of a long message, whose rest is then wasted. */
    private void stopSending(Flow flow, int tassn) {
        if (connection.newestOperation() instanceof Request request
                && request.rcId() == flow.rcId()
                && request.tassn() == tassn) {
            request.poison();
        }
    }

    /** Frees a flow that has finished, and gives any other that may go on its turn. */
    private void settle(Flow flow) {
        if (flow.isInLine) {
            return;
        }
        if (flow.isFinished()) {
            flows.remove(flow.rcId());
            flow.close();
        } else if (flow.maySend()) {
            enterLine(flow);
        }
    }

    private void enterLine(Flow flow) {
        if (!flow.isInLine) {
            flow.isInLine = true;
            line.addLast(flow);
        }
    }
}
