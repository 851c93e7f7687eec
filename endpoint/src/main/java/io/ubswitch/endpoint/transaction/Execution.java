package io.ubswitch.endpoint.transaction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.memory.Atomics;
import io.ubswitch.endpoint.memory.Credentials;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transaction.Beetah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.Ntfetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Udetah;
import java.lang.foreign.MemorySegment;

/**
 * Does what one request asks, packet by packet (section 7.4). Each step returns why the request is
 * refused, or NONE; a refusal that invites a retry has left no effect that the retry would double.
 */
final class Execution {
    private final Entity entity;
    private final Incoming request;
    private final Delivery delivery;
    private Region region = Region.NONE;

    Execution(Entity entity, Incoming request, Delivery delivery) {
        this.entity = entity;
        this.request = request;
        this.delivery = delivery;
    }

    /** Whether the request that has just succeeded left its data on the way to a file. */
    boolean isOnlyAccepted() {
        return request.opcode != TaOpcode.READ && region.storesLater();
    }

    Syndrome execute(Packet packet, boolean isFirst) {
        region = isFirst ? Region.NONE : region;
        return switch (request.opcode) {
            case TaOpcode.WRITE,
                    TaOpcode.WRITEBACK,
                    TaOpcode.WRITE_WITH_IMMEDIATE,
                    TaOpcode.WRITE_WITH_NOTIFY,
                    TaOpcode.WRITE_WITH_BE,
                    TaOpcode.WRITEBACK_WITH_BE ->
                    write(packet, isFirst);
            case TaOpcode.SEND, TaOpcode.SEND_WITH_IMMEDIATE -> delivery.send(packet, isFirst);
            case TaOpcode.READ ->
                    packet.has(Header.RTPH) || request.length <= TransportSettings.LARGEST_MTU
                            ? findRegion(Region.READ)
                            : Syndrome.REQUEST_MALFORMED;
            case TaOpcode.PREFETCH_TGT -> Syndrome.NONE; // A hint, and memory has no cache to warm.
            case TaOpcode.MANAGEMENT -> delivery.management(packet);
            default -> atomic(packet);
        };
    }

    /** Gives a successful Read or atomic its data. */
    void fill(Response response) {
        if (request.opcode == TaOpcode.READ) {
            response.read(region, request);
            if (entity.meddler != null && response.carriesData() && entity.meddler.poisonsRead()) {
                response.poison();
            }
        } else if (request.opcode != TaOpcode.ATOMIC_STORE) {
            int size = (int) request.length;
            for (int i = 0; i < size; i++) {
                response.inline[i] = entity.atomics.before[size - 1 - i];
            }
            response.setInlinePayload(size);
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
        Syndrome fault =
                isFirst
                        ? findRegion(Region.WRITE)
                        : region.authorize(Region.WRITE, request.credentials);
        if (fault != Syndrome.NONE) {
            return fault;
        }
        long offset = address - region.address();
        fault =
                switch (request.opcode) {
                    case TaOpcode.WRITE_WITH_NOTIFY -> storeAndNotify(packet, offset);
                    case TaOpcode.WRITE_WITH_IMMEDIATE -> storeAndTell(packet, offset);
                    case TaOpcode.WRITE_WITH_BE, TaOpcode.WRITEBACK_WITH_BE ->
                            storeEnabled(packet, offset);
                    default -> store(packet, region, offset);
                };
        return packet.isLast() ? committed(fault) : fault;
    }

    private static Syndrome store(Packet packet, Region target, long offset) {
        return stored(
                target.store(
                        offset, packet.buffer(), packet.payloadOffset(), packet.payloadLength()));
    }

    private Syndrome committed(Syndrome result) {
        return result == Syndrome.NONE ? region.commit(request.address, request.length) : result;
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
        if (address % Long.BYTES != 0) {
            return Syndrome.REQUEST_MISALIGNED;
        }
        Region second = entity.regions.find(Ntfetah.notifyTokenId(buffer, at), address);
        if (second == null) {
            return Syndrome.TOKEN_ID_UNKNOWN;
        }
        long credentials =
                Credentials.withToken(request.credentials, Ntfetah.notifyTokenValue(buffer, at));
        Syndrome fault = second.check(Region.WRITE, credentials, address, Long.BYTES);
        // The data reaches its file first, so no crash leaves the notification without it.
        fault = fault == Syndrome.NONE ? committed(store(packet, region, offset)) : fault;
        if (fault != Syndrome.NONE) {
            return fault;
        }
        return second.publish(address - second.address(), Ntfetah.notifyData(buffer, at))
                ? second.commit(address, Long.BYTES)
                : Syndrome.TARGET_SEGMENT_CLOSED;
    }

    private Syndrome storeAndTell(Packet packet, long offset) {
        Syndrome fault = delivery.immediate(packet);
        return fault == Syndrome.NONE ? store(packet, region, offset) : fault;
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
                        ? findRegion(Region.ATOMIC)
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
        return committed(stored(region.apply(atomic, request.address - region.address())));
    }

    private Syndrome findRegion(int right) {
        if (request.length == 0) {
            return Syndrome.NONE; // Section 7.2.5: an empty access is not verified.
        }
        Region found = entity.regions.find(request.tokenId, request.address);
        if (found == null) {
            return Syndrome.TOKEN_ID_UNKNOWN;
        }
        region = found;
        Syndrome fault = found.check(right, request.credentials, request.address, request.length);
        return entity.meddler == null || fault != Syndrome.NONE
                ? fault
                : entity.meddler.onAccess(found);
    }
}
