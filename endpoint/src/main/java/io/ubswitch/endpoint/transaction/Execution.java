package io.ubswitch.endpoint.transaction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Atomics;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transaction.Beetah;
import io.ubswitch.wire.transaction.Immetah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.Mgmtetah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.Ntfetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Tvetah;
import io.ubswitch.wire.transaction.Udetah;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Does what one request asks, packet by packet (section 7.4). Each step returns why the request is
 * refused, or NONE; a refusal that invites a retry has left no effect that the retry would double.
 */
final class Execution {
    private final Entity entity;
    private final Conduit<Peer> conduit;
    private final Incoming request;
    private Region region = Region.NONE;
    private @Nullable Work receive;
    private int notReadyTimer = Service.USUAL_NOT_READY_TIMER;

    Execution(Entity entity, Conduit<Peer> conduit, Incoming request) {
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

    Syndrome execute(Packet packet, boolean isFirst) {
        return switch (request.opcode) {
            case TaOpcode.WRITE,
                    TaOpcode.WRITEBACK,
                    TaOpcode.WRITE_WITH_IMMEDIATE,
                    TaOpcode.WRITE_WITH_NOTIFY,
                    TaOpcode.WRITE_WITH_BE,
                    TaOpcode.WRITEBACK_WITH_BE ->
                    write(packet, isFirst);
            case TaOpcode.SEND, TaOpcode.SEND_WITH_IMMEDIATE -> send(packet, isFirst);
            case TaOpcode.READ ->
                    packet.has(Header.RTPH) || request.length <= TransportSettings.LARGEST_MTU
                            ? findRegion(packet, Region.READ)
                            : Syndrome.REQUEST_MALFORMED;
            case TaOpcode.PREFETCH_TGT -> Syndrome.NONE; // A hint, and memory has no cache to warm.
            case TaOpcode.MANAGEMENT -> management(packet);
            default -> atomic(packet);
        };
    }

    /** Gives a successful Read or atomic its data. */
    void fill(Response response) {
        if (request.opcode == TaOpcode.READ) {
            response.setPayload(region, request.address - region.address(), request.length);
        } else if (request.opcode != TaOpcode.ATOMIC_STORE) {
            int size = (int) request.length;
            for (int i = 0; i < size; i++) {
                response.inline[i] = entity.atomics.before[size - 1 - i];
            }
            response.setInlinePayload(size);
        }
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
            finished.remoteId = request.rcId;
            finished.complete();
        }
    }

    private Syndrome write(Packet packet, boolean isFirst) {
        int bytes = packet.payloadLength();
        long address = request.address + request.receivedBytes;
        request.receivedBytes += bytes;
        if ((!isFirst && Maetah.address(packet.buffer(), packet.at(Header.MAETAH)) != address)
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
        long offset = address - region.address();
        return switch (request.opcode) {
            case TaOpcode.WRITE_WITH_NOTIFY -> storeAndNotify(packet, offset);
            case TaOpcode.WRITE_WITH_IMMEDIATE -> storeAndTell(packet, offset);
            case TaOpcode.WRITE_WITH_BE, TaOpcode.WRITEBACK_WITH_BE -> storeEnabled(packet, offset);
            default -> store(packet, region, offset);
        };
    }

    private static Syndrome store(Packet packet, Region target, long offset) {
        return stored(
                target.store(
                        offset, packet.buffer(), packet.payloadOffset(), packet.payloadLength()));
    }

    private static Syndrome stored(boolean isStored) {
        return isStored ? Syndrome.NONE : Syndrome.TARGET_SEGMENT_CLOSED;
    }

    /** Stores each run of enabled bytes. Those past the end of the mask count as enabled. */
    private Syndrome storeEnabled(Packet packet, long offset) {
        MemorySegment buffer = packet.buffer();
        long mask = packet.at(Header.BEETAH);
        int maskLength = packet.lengthOf(Header.BEETAH);
        int length = packet.payloadLength();
        boolean isStored = true;
        for (int run = 0, at = 0; at <= length; at++) {
            if (at == length
                    || (at < Byte.SIZE * maskLength && !Beetah.be(buffer, mask, maskLength, at))) {
                isStored &=
                        region.store(offset + run, buffer, packet.payloadOffset() + run, at - run);
                run = at + 1;
            }
        }
        return stored(isStored);
    }

    private Syndrome storeAndNotify(Packet packet, long offset) {
        MemorySegment buffer = packet.buffer();
        long at = packet.at(Header.NTFETAH);
        long address = Ntfetah.address(buffer, at);
        Region second = entity.regions.find(Ntfetah.notifyTokenId(buffer, at));
        if (address % Long.BYTES != 0) {
            return Syndrome.REQUEST_MISALIGNED;
        }
        if (second == null || !packet.has(Header.TVETAH)) {
            return second == null ? Syndrome.TOKEN_ID_UNKNOWN : Syndrome.TOKEN_VALUE_MISSING;
        }
        Syndrome fault =
                second.check(
                        Region.WRITE, Ntfetah.notifyTokenValue(buffer, at), address, Long.BYTES);
        fault = fault == Syndrome.NONE ? store(packet, region, offset) : fault;
        return fault == Syndrome.NONE
                ? stored(second.publish(address - second.address(), Ntfetah.notifyData(buffer, at)))
                : fault;
    }

    private Syndrome storeAndTell(Packet packet, long offset) {
        long at = packet.at(Header.IMMETAH);
        Syndrome fault = takeReceive(packet, Immetah.immediateTokenValue(packet.buffer(), at));
        if (fault != Syndrome.NONE) {
            return fault;
        }
        requireNonNull(receive).immediate = Immetah.immediateData(packet.buffer(), at);
        request.receivedBytes = Integer.toUnsignedLong(Immetah.msgLength(packet.buffer(), at));
        return store(packet, region, offset);
    }

    private Syndrome atomic(Packet packet) {
        MemorySegment buffer = packet.buffer();
        int subOperation =
                packet.has(Header.UDETAH) ? Udetah.subOp(buffer, packet.at(Header.UDETAH)) : 0;
        boolean hasSubOperation =
                request.opcode == TaOpcode.ATOMIC_LOAD || request.opcode == TaOpcode.ATOMIC_STORE;
        if (hasSubOperation && subOperation >= Atomics.SUB_OPERATIONS) {
            return Syndrome.REQUEST_UNSUPPORTED;
        }
        if (!Atomics.isSize(request.length) || packet.payloadLength() != 2 * request.length) {
            return Syndrome.REQUEST_MALFORMED;
        }
        Syndrome fault =
                request.address % request.length == 0
                        ? findRegion(packet, Region.ATOMIC)
                        : Syndrome.REQUEST_MISALIGNED;
        if (fault != Syndrome.NONE) {
            return fault;
        }
        Atomics atomic = entity.atomics;
        atomic.prepare(request.opcode, subOperation, (int) request.length);
        MemorySegment.copy(
                buffer,
                JAVA_BYTE,
                packet.payloadOffset(),
                atomic.operands,
                0,
                packet.payloadLength());
        return stored(region.apply(atomic, request.address - region.address()));
    }

    private Syndrome findRegion(Packet packet, int right) {
        region = Region.NONE;
        if (request.length == 0) {
            return Syndrome.NONE; // Section 7.2.5: an empty access is not verified.
        }
        Region found = entity.regions.find(request.tokenId);
        if (found == null) {
            return Syndrome.TOKEN_ID_UNKNOWN;
        }
        if (!packet.has(Header.TVETAH)) {
            return Syndrome.TOKEN_VALUE_MISSING;
        }
        region = found;
        return found.check(right, tokenOf(packet), request.address, request.length);
    }

    private Syndrome send(Packet packet, boolean isFirst) {
        Syndrome fault =
                isFirst
                        ? takeReceive(packet, packet.has(Header.TVETAH) ? tokenOf(packet) : 0)
                        : Syndrome.NONE;
        if (fault != Syndrome.NONE) {
            return fault;
        }
        // Outside RTP the Offset is reserved.
        if (packet.has(Header.RTPH)
                && Offsets.of(packet) != Offsets.encode(request.receivedBytes)) {
            return Syndrome.REQUEST_MALFORMED;
        }
        if (packet.has(Header.IMMETAH)) {
            requireNonNull(receive).immediate =
                    Immetah.immediateData(packet.buffer(), packet.at(Header.IMMETAH));
        }
        return append(packet.buffer(), packet.payloadOffset(), packet.payloadLength());
    }

    /** The software that takes it gets the MGMTETAH too. */
    private Syndrome management(Packet packet) {
        long at = packet.at(Header.MGMTETAH);
        int length = Mgmtetah.pduLength(packet.buffer(), at);
        if (length != packet.payloadLength() || length > Mgmtetah.MAX_PDU_LENGTH) {
            return Syndrome.REQUEST_MALFORMED;
        }
        if (entity.manager == null) {
            return Syndrome.JETTY_UNKNOWN;
        }
        receive = entity.manager.takeReceive();
        return receive == null
                ? Syndrome.NO_RECEIVE_BUFFER
                : append(packet.buffer(), at, Mgmtetah.LENGTH + length);
    }

    private Syndrome takeReceive(Packet packet, int token) {
        long at = packet.at(Header.MTETAH);
        WorkQueues jetty = entity.jetties.get(Mtetah.tgtTcId(packet.buffer(), at));
        if (jetty == null || Mtetah.tgtTcType(packet.buffer(), at) == Mtetah.TC_TYPE_GROUP) {
            return Syndrome.JETTY_UNKNOWN;
        }
        if (packet.has(Header.NTH_IP) && packet.npiId() != jetty.settings().npiId()) {
            return Syndrome.JETTY_PARTITION_MISMATCH;
        }
        if (!packet.has(Header.TVETAH)) {
            return Syndrome.TOKEN_VALUE_MISSING;
        }
        if (token != jetty.settings().token()) {
            return Syndrome.JETTY_TOKEN_MISMATCH;
        }
        notReadyTimer = jetty.service().notReadyTimer();
        receive = jetty.takeReceive();
        return receive == null ? Syndrome.NO_RECEIVE_BUFFER : Syndrome.NONE;
    }

    private Syndrome append(MemorySegment source, long at, int bytes) {
        Work buffer = requireNonNull(receive);
        long position = request.receivedBytes;
        if (bytes > buffer.length - position) {
            return Syndrome.RECEIVE_BUFFER_TOO_SMALL;
        }
        request.receivedBytes += bytes;
        return stored(buffer.region.store(buffer.offset + position, source, at, bytes));
    }

    private static int tokenOf(Packet packet) {
        return Tvetah.tokenValue(packet.buffer(), packet.at(Header.TVETAH));
    }
}
