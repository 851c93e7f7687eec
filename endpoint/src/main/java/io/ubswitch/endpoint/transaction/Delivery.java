package io.ubswitch.endpoint.transaction;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.ReceiveGroup;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Credentials;
import io.ubswitch.endpoint.memory.Tokens;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transaction.Immetah;
import io.ubswitch.wire.transaction.Mgmtetah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.Udetah;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Finds the receive that a message may take, fills it and completes it (section 8.2.2). */
final class Delivery {
    private final Entity entity;
    private final Conduit<Peer> conduit;
    private final Incoming request;
    private @Nullable Work receive;

    /** Those of the Jetty or group that was last addressed. */
    private @Nullable Tokens tokens;

    private int notReadyTimer = Service.USUAL_NOT_READY_TIMER;

    Delivery(Entity entity, Conduit<Peer> conduit, Incoming request) {
        this.entity = entity;
        this.conduit = conduit;
        this.request = request;
    }

    /** The receive buffer that a half-received message holds. */
    @Nullable Work receive() {
        return receive;
    }

    /** What the Jetty that was last addressed asks senders to wait. */
    int notReadyTimer() {
        return notReadyTimer;
    }

    Syndrome send(Packet packet, boolean isFirst) {
        Syndrome fault =
                isFirst ? takeReceive(packet, request.credentials) : authorize(request.credentials);
        if (fault != Syndrome.NONE) {
            return fault;
        }
        // Outside RTP the Offset is reserved.
        if (packet.has(Header.RTPH)
                && Offsets.of(packet) != Offsets.encode(request.receivedBytes)) {
            return Syndrome.REQUEST_MALFORMED;
        }
        if (packet.isLast()) {
            readAnnotations(packet);
        }
        return append(packet.buffer(), packet.payloadOffset(), packet.payloadLength());
    }

    /** Takes a receive for a Write's immediate value. */
    Syndrome immediate(Packet packet) {
        long at = packet.at(Header.IMMETAH);
        int token = Immetah.immediateTokenValue(packet.buffer(), at);
        Syndrome fault = takeReceive(packet, Credentials.withToken(request.credentials, token));
        if (fault == Syndrome.NONE) {
            readAnnotations(packet);
            request.receivedBytes = Integer.toUnsignedLong(Immetah.msgLength(packet.buffer(), at));
        }
        return fault;
    }

    /** The software that takes it gets the MGMTETAH too. */
    Syndrome management(Packet packet) {
        long at = packet.at(Header.MGMTETAH);
        int length = Mgmtetah.pduLength(packet.buffer(), at);
        if (length != packet.payloadLength() || length > Mgmtetah.MAX_PDU_LENGTH) {
            return Syndrome.REQUEST_MALFORMED;
        }
        WorkQueues manager = entity.jetties.manager();
        Syndrome fault = manager == null ? Syndrome.JETTY_UNKNOWN : takeReceiveOf(manager);
        return fault == Syndrome.NONE
                ? append(packet.buffer(), at, Mgmtetah.LENGTH + length)
                : fault;
    }

    /** Completes the receive that the request took, if it took one. */
    void finish(Syndrome result) {
        Work finished = receive;
        if (finished != null) {
            receive = null;
            finished.syndrome = result;
            finished.length = request.receivedBytes;
            finished.arrivedOpcode = request.opcode;
            finished.peerCna = conduit.peerCna();
            finished.peerIncarnation = conduit.peerIncarnation();
            finished.remoteId = request.rcId;
            finished.complete();
        }
    }

    private Syndrome takeReceive(Packet packet, long credentials) {
        long at = packet.at(Header.MTETAH);
        int id = Mtetah.tgtTcId(packet.buffer(), at);
        if (Mtetah.tgtTcType(packet.buffer(), at) == Mtetah.TC_TYPE_GROUP) {
            ReceiveGroup group = entity.jetties.group(id);
            if (group == null) {
                return Syndrome.JETTY_UNKNOWN;
            }
            tokens = group.tokens();
            Syndrome fault = authorize(credentials);
            return fault == Syndrome.NONE
                    ? admit(packet, group.choose(Mtetah.hint(packet.buffer(), at)), fault)
                    : fault;
        }
        WorkQueues jetty = entity.jetties.get(id);
        if (jetty == null || !jetty.hasReceiveQueue()) {
            return Syndrome.JETTY_UNKNOWN;
        }
        tokens = jetty.tokens();
        return admit(packet, jetty, authorize(credentials));
    }

    /** Each packet repeats this, so that a revocation holds at once. */
    private Syndrome authorize(long credentials) {
        return requireNonNull(tokens).check(credentials, Syndrome.JETTY_TOKEN_MISMATCH);
    }

    private Syndrome admit(Packet packet, WorkQueues jetty, Syndrome tokenFault) {
        if (packet.has(Header.NTH_IP) && packet.npiId() != jetty.settings().npiId()) {
            return Syndrome.JETTY_PARTITION_MISMATCH;
        }
        if (tokenFault != Syndrome.NONE) {
            return tokenFault;
        }
        Remote partner = jetty.partner();
        if (partner != null
                && (partner.cna() != conduit.peerCna()
                        || (partner.id() & Remote.ID_MASK) != request.rcId
                        || !Remote.areOneLife(partner.incarnation(), conduit.peerIncarnation()))) {
            return Syndrome.JETTY_BOUND_ELSEWHERE;
        }
        return takeReceiveOf(jetty);
    }

    private Syndrome takeReceiveOf(WorkQueues jetty) {
        if (!jetty.takesMessages()) {
            return Syndrome.JETTY_NOT_READY;
        }
        notReadyTimer = jetty.service().notReadyTimer();
        if (entity.meddler != null
                && jetty.receives().size() > 0
                && entity.meddler.hidesReceive()) {
            return Syndrome.NO_RECEIVE_BUFFER;
        }
        Work taken = jetty.receives().take();
        receive = taken;
        if (taken == null) {
            return Syndrome.NO_RECEIVE_BUFFER;
        }
        taken.localId = jetty.id();
        return Syndrome.NONE;
    }

    private void readAnnotations(Packet packet) {
        Work taken = requireNonNull(receive);
        MemorySegment buffer = packet.buffer();
        taken.isSolicited = packet.btah().fce();
        taken.hasUserHeader = packet.has(Header.UDETAH);
        taken.userHeader = taken.hasUserHeader ? Udetah.ud(buffer, packet.at(Header.UDETAH)) : 0;
        if (packet.has(Header.IMMETAH)) {
            taken.immediate = Immetah.immediateData(buffer, packet.at(Header.IMMETAH));
        }
    }

    private Syndrome append(MemorySegment source, long at, int bytes) {
        Work buffer = requireNonNull(receive);
        long position = request.receivedBytes;
        if (bytes > buffer.length - position) {
            return Syndrome.RECEIVE_BUFFER_TOO_SMALL;
        }
        request.receivedBytes += bytes;
        return buffer.data().store(buffer.offset + position, source, at, bytes)
                ? Syndrome.NONE
                : Syndrome.TARGET_SEGMENT_CLOSED;
    }
}
