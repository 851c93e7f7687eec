package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.memory.Credentials;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.BtahWord;
import io.ubswitch.wire.transaction.CompactMaetah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Taidetah;
import io.ubswitch.wire.transaction.Tvetah;
import java.lang.foreign.MemorySegment;

/** The request that a target is receiving, as its first packet described it. */
final class Incoming {
    boolean isCompact;
    int opcode;
    int rcType;

    /** The RCID; for a request that names a sequence context, the SCID until that is found. */
    int rcId;

    int tassn;
    int order;
    boolean isRetry;
    boolean asksForContext;
    boolean wantsNoTaack;
    int taid;
    int offsetKib;
    int tokenId;
    long credentials;
    long address;
    long length;
    long receivedBytes;

    // Where it came from.
    int source;
    int port;
    int rt;
    int entropy;

    private int statedId;

    void begin(Packet packet) {
        MemorySegment buffer = packet.buffer();
        isCompact = packet.has(Header.BTAH_COMPACT);
        BtahWord btah = packet.btah();
        opcode = btah.taOpcode();
        tassn = btah.iniTassn();
        rcType = isCompact ? Btah.RC_TYPE_RCID : btah.iniRcType();
        statedId = btah.iniRcId();
        rcId = statedId;
        order = btah.odr();
        isRetry = btah.retry();
        asksForContext = btah.alloc() && rcType != Btah.RC_TYPE_SCID;
        wantsNoTaack = packet.has(Header.CTPH) && btah.noTaack();
        taid = packet.has(Header.TAIDETAH) ? Taidetah.taid(buffer, packet.at(Header.TAIDETAH)) : 0;
        offsetKib = packet.has(Header.OFSTETAH) ? Offsets.of(packet) : 0;
        receivedBytes = 0;
        readRange(packet);
        boolean hasToken = packet.has(Header.TVETAH);
        credentials =
                Credentials.of(
                        hasToken,
                        hasToken ? Tvetah.tokenValue(buffer, packet.at(Header.TVETAH)) : 0,
                        btah.eBit());
        if (!packet.has(Header.RTPH)) {
            source = packet.source();
            port = packet.port();
            rt = packet.rt();
            entropy = packet.entropy();
        }
    }

    /** Whether later requests may have to wait for it. */
    boolean holdsBack() {
        return order != Btah.ODR_NO;
    }

    /** Whether it has to wait for earlier ones: it is SO, or a message to complete in order. */
    boolean waitsItsTurn() {
        return order >= Btah.ODR_SO;
    }

    /** Checks what is common to all requests, in any packet of this one. */
    Syndrome check(Packet packet, int mtu) {
        BtahWord btah = packet.btah();
        if (!packet.has(isCompact ? Header.BTAH_COMPACT : Header.BTAH)
                || !continuesWith(btah.taOpcode(), packet.isLast())
                || btah.iniTassn() != tassn
                || btah.iniRcId() != statedId
                || packet.result() == ParseResult.TRUNCATED_TRANSACTION
                || packet.result() == ParseResult.UNEXPECTED_PAYLOAD) {
            return Syndrome.REQUEST_MALFORMED;
        }
        if (packet.result() != ParseResult.OK || btah.eeBits() == Btah.EE_TRUSTED) {
            return Syndrome.REQUEST_UNSUPPORTED;
        }
        if (btah.poison()) {
            return Syndrome.REQUEST_POISONED;
        }
        opcode = btah.taOpcode();
        boolean mayGoOn = opcode == TaOpcode.WRITE || opcode == TaOpcode.SEND;
        return packet.isLast() || (mayGoOn && packet.payloadLength() == mtu)
                ? Syndrome.NONE
                : Syndrome.REQUEST_MALFORMED;
    }

    /** Only the last packet shows an immediate value or a notification (section 7.4). */
    private boolean continuesWith(int next, boolean isLast) {
        return next == opcode
                || (isLast && opcode == TaOpcode.SEND && next == TaOpcode.SEND_WITH_IMMEDIATE)
                || (isLast
                        && opcode == TaOpcode.WRITE
                        && (next == TaOpcode.WRITE_WITH_IMMEDIATE
                                || next == TaOpcode.WRITE_WITH_NOTIFY));
    }

    private void readRange(Packet packet) {
        MemorySegment buffer = packet.buffer();
        if (packet.has(Header.MAETAH)) {
            long at = packet.at(Header.MAETAH);
            tokenId = Maetah.tokenId(buffer, at);
            address = Maetah.address(buffer, at);
            length = Integer.toUnsignedLong(Maetah.length(buffer, at));
        } else if (packet.has(Header.MAETAH_COMPACT)) {
            long at = packet.at(Header.MAETAH_COMPACT);
            tokenId = CompactMaetah.tokenId(buffer, at);
            address = CompactMaetah.address(buffer, at);
            length = CompactMaetah.lengthBytes(buffer, at);
        } else {
            address = 0;
            length = 0;
        }
    }
}
