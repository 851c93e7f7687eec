package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.transport.Packet;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Taidetah;
import java.lang.foreign.MemorySegment;

/** The request that a target is receiving, as its first packet described it. */
final class Incoming {
    int opcode;
    int rcType;
    int rcId;
    int tassn;
    int taid;
    int offsetKib;
    long address;
    long length;
    long receivedBytes;

    static int responseOpcodeFor(int requestOpcode) {
        if (requestOpcode == TaOpcode.READ) {
            return TaOpcode.READ_RESPONSE;
        }
        return TaOpcode.isAtomic(requestOpcode) ? TaOpcode.ATOMIC_RESPONSE : TaOpcode.TAACK;
    }

    int responseOpcode() {
        return responseOpcodeFor(opcode);
    }

    void begin(Packet packet) {
        MemorySegment buffer = packet.buffer();
        long at = packet.at(Header.BTAH);
        opcode = Btah.taOpcode(buffer, at);
        rcType = Btah.iniRcType(buffer, at);
        rcId = Btah.iniRcId(buffer, at);
        tassn = Btah.iniTassn(buffer, at);
        taid = packet.has(Header.TAIDETAH) ? Taidetah.taid(buffer, packet.at(Header.TAIDETAH)) : 0;
        offsetKib = packet.has(Header.OFSTETAH) ? Offsets.of(packet) : 0;
        boolean hasRange = packet.has(Header.MAETAH);
        address = hasRange ? Maetah.address(buffer, packet.at(Header.MAETAH)) : 0;
        length =
                hasRange
                        ? Integer.toUnsignedLong(Maetah.length(buffer, packet.at(Header.MAETAH)))
                        : 0;
        receivedBytes = 0;
    }

    /** Checks what is common to all requests, in any packet of this one. */
    Syndrome check(Packet packet, int mtu) {
        MemorySegment buffer = packet.buffer();
        long at = packet.at(Header.BTAH);
        if (!packet.has(Header.BTAH)
                || Btah.taOpcode(buffer, at) != opcode
                || Btah.iniTassn(buffer, at) != tassn
                || Btah.iniRcId(buffer, at) != rcId
                || packet.result() == ParseResult.TRUNCATED_TRANSACTION
                || packet.result() == ParseResult.UNEXPECTED_PAYLOAD) {
            return Syndrome.REQUEST_MALFORMED;
        }
        if (packet.result() != ParseResult.OK
                || rcType == Btah.RC_TYPE_SCID
                || Btah.eeBits(buffer, at) == Btah.EE_TRUSTED) {
            return Syndrome.REQUEST_UNSUPPORTED;
        }
        if (Btah.poison(buffer, at)) {
            return Syndrome.REQUEST_POISONED;
        }
        return packet.isLast() || packet.payloadLength() == mtu
                ? Syndrome.NONE
                : Syndrome.REQUEST_MALFORMED;
    }
}
