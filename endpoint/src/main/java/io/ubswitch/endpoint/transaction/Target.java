package io.ubswitch.endpoint.transaction;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.transport.Connection;
import io.ubswitch.endpoint.transport.Packet;
import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Tvetah;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Carries out one peer's requests as their packets arrive, and queues the responses. */
final class Target {
    /** RNR asks for a wait of 2 µs × 2^6; the initiator backs off from there. */
    private static final int RNR_TIMER = 6;

    private static final int MAX_RESPONSES = 2 * Initiator.MAX_IN_FLIGHT;

    private enum State {
        BETWEEN_REQUESTS,
        RECEIVING,
        /** The request has had its response, and the rest of its packets mean nothing. */
        DISCARDING
    }

    private final Entity entity;
    private final Connection<Peer> connection;
    private final Incoming request = new Incoming();
    private final MessageOrder order = new MessageOrder();
    private final ArrayDeque<Response> responses = new ArrayDeque<>(0);
    private State state = State.BETWEEN_REQUESTS;
    private Region region = Region.NONE;
    private @Nullable Work receive;

    Target(Entity entity, Connection<Peer> connection) {
        this.entity = entity;
        this.connection = connection;
    }

    boolean hasRoom() {
        return responses.size() < MAX_RESPONSES;
    }

    boolean isInRequest() {
        return state != State.BETWEEN_REQUESTS;
    }

    /** Whether a half-received message holds a receive buffer. */
    boolean holdsBuffer() {
        return receive != null;
    }

    @Nullable Response nextResponse() {
        return responses.pollFirst();
    }

    void onPacket(Packet packet) {
        if (state != State.DISCARDING) {
            Syndrome fault = execute(packet);
            if (fault != Syndrome.NONE) {
                refuse(fault);
            }
        }
        if (packet.isLast()) {
            state = State.BETWEEN_REQUESTS;
        }
    }

    void onJettyClosed(int jettyId) {
        if (receive != null && receive.owner.id() == jettyId) {
            finishReceive(Syndrome.JETTY_CLOSED);
            refuse(Syndrome.JETTY_UNKNOWN);
            connection.activate();
        }
    }

    void onFailure() {
        finishReceive(Syndrome.MESSAGE_ABANDONED);
        responses.forEach(Response::recycle);
        responses.clear();
        order.clear();
        state = State.BETWEEN_REQUESTS;
    }

    private Syndrome execute(Packet packet) {
        boolean isFirst = state == State.BETWEEN_REQUESTS;
        boolean isItsTurn = true;
        if (isFirst) {
            state = State.RECEIVING;
            request.begin(packet);
            isItsTurn =
                    request.opcode != TaOpcode.SEND || order.admits(request.rcId, request.tassn);
        }
        Syndrome fault = request.check(packet, connection.mtu());
        if (fault != Syndrome.NONE) {
            return fault;
        }
        return switch (request.opcode) {
            case TaOpcode.WRITE -> write(packet, isFirst);
            case TaOpcode.READ -> read(packet);
            case TaOpcode.SEND -> isFirst ? beginMessage(packet, isItsTurn) : storeMessage(packet);
            default -> Syndrome.REQUEST_UNSUPPORTED;
        };
    }

    private Syndrome write(Packet packet, boolean isFirst) {
        int bytes = packet.payloadLength();
        long address = request.address + request.receivedBytes;
        request.receivedBytes += bytes;
        if (Maetah.address(packet.buffer(), packet.at(Header.MAETAH)) != address
                || (packet.isLast()
                        ? request.receivedBytes != request.length
                        : request.receivedBytes >= request.length)) {
            return Syndrome.REQUEST_MALFORMED;
        }
        // The first packet answers for the whole slice, so a refused one leaves memory untouched.
        Syndrome fault = isFirst ? findRegion(packet, Region.WRITE) : Syndrome.NONE;
        if (fault != Syndrome.NONE) {
            return fault;
        }
        if (!region.store(
                address - region.address(), packet.buffer(), packet.payloadOffset(), bytes)) {
            return Syndrome.TARGET_SEGMENT_CLOSED;
        }
        if (packet.isLast()) {
            acknowledge();
        }
        return Syndrome.NONE;
    }

    private Syndrome read(Packet packet) {
        Syndrome fault = findRegion(packet, Region.READ);
        if (fault == Syndrome.NONE) {
            respond(Atah.RSPST_SUCCESS, 0)
                    .setPayload(region, request.address - region.address(), request.length);
        }
        return fault;
    }

    private Syndrome findRegion(Packet packet, int right) {
        region = Region.NONE;
        if (request.length == 0) {
            return Syndrome.NONE; // Section 7.2.5: an empty access is not verified.
        }
        Region found =
                entity.regions.find(Maetah.tokenId(packet.buffer(), packet.at(Header.MAETAH)));
        if (found == null) {
            return Syndrome.TOKEN_ID_UNKNOWN;
        }
        if (!packet.has(Header.TVETAH)) {
            return Syndrome.TOKEN_VALUE_MISSING;
        }
        region = found;
        return found.check(right, tokenOf(packet), request.address, request.length);
    }

    private Syndrome beginMessage(Packet packet, boolean isItsTurn) {
        long at = packet.at(Header.MTETAH);
        WorkQueues jetty = entity.jetties.get(Mtetah.tgtTcId(packet.buffer(), at));
        if (jetty == null || Mtetah.tgtTcType(packet.buffer(), at) == Mtetah.TC_TYPE_GROUP) {
            return Syndrome.JETTY_UNKNOWN;
        }
        if (!packet.has(Header.TVETAH)) {
            return Syndrome.TOKEN_VALUE_MISSING;
        }
        if (tokenOf(packet) != jetty.settings().token()) {
            return Syndrome.JETTY_TOKEN_MISMATCH;
        }
        receive = isItsTurn ? jetty.takeReceive() : null;
        if (receive != null) {
            return storeMessage(packet);
        }
        if (isItsTurn) {
            order.await(request.rcId, request.tassn);
        }
        respond(Atah.RSPST_RNR, RNR_TIMER);
        state = State.DISCARDING;
        return Syndrome.NONE;
    }

    private Syndrome storeMessage(Packet packet) {
        Work buffer = requireNonNull(receive);
        int bytes = packet.payloadLength();
        long position = request.receivedBytes;
        if (Offsets.of(packet) != Offsets.encode(position)) {
            return Syndrome.REQUEST_MALFORMED;
        }
        if (bytes > buffer.length - position) {
            return Syndrome.RECEIVE_BUFFER_TOO_SMALL;
        }
        if (!buffer.region.store(
                buffer.offset + position, packet.buffer(), packet.payloadOffset(), bytes)) {
            return Syndrome.TARGET_SEGMENT_CLOSED;
        }
        request.receivedBytes += bytes;
        if (packet.isLast()) {
            finishReceive(Syndrome.NONE);
            acknowledge();
        }
        return Syndrome.NONE;
    }

    private void finishReceive(Syndrome result) {
        Work finished = receive;
        if (finished != null) {
            receive = null;
            finished.syndrome = result;
            finished.length = request.receivedBytes;
            finished.peerCna = connection.peerCna();
            finished.remoteId = request.rcId;
            finished.complete();
        }
    }

    private void acknowledge() {
        Response latest = responses.peekLast();
        if (latest == null || !latest.tryMerge(request)) {
            respond(Atah.RSPST_SUCCESS, 0);
        }
    }

    /** Only the coarse status goes on the wire, so a stranger cannot tell which check failed. */
    private void refuse(Syndrome cause) {
        finishReceive(cause);
        entity.record(
                new Entity.Refusal(
                        cause,
                        connection.peerCna(),
                        request.rcId,
                        request.tassn,
                        request.address,
                        request.length));
        respond(
                Atah.RSPST_ERROR,
                cause.status() == Status.REMOTE_UNSUPPORTED_REQUEST
                        ? Atah.RSPINFO_UNSUPPORTED_REQUEST
                        : Atah.RSPINFO_REMOTE_ABORT);
        state = State.DISCARDING;
    }

    private Response respond(int rspst, int rspinfo) {
        Response response = entity.responses.take().to(request, rspst, rspinfo);
        responses.addLast(response);
        return response;
    }

    private static int tokenOf(Packet packet) {
        return Tvetah.tokenValue(packet.buffer(), packet.at(Header.TVETAH));
    }
}
