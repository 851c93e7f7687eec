package io.ubswitch.lab.inprocess;

import io.ubswitch.lab.plan.PacketFault;
import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.TpOpcode;
import java.lang.foreign.MemorySegment;

/** What a fault's rule can ask about a frame. */
record Sighting(
        int sourceCna,
        int destinationCna,
        int serviceLevel,
        PacketFault.Type type,
        int jetty,
        int channel,
        int psn,
        boolean isLast) {
    /** For a field that the frame does not have. */
    static final int NONE = -1;

    /** The channel is named by the TPN of the end that sends its data. */
    static Sighting of(FrameParser parser, MemorySegment buffer, long offset, int length) {
        parser.parse(buffer, offset, length);
        long nth = offset + Lph.LENGTH;
        if (!parser.has(Header.NTH24)) {
            return new Sighting(
                    Nth16.scna(buffer, nth),
                    Nth16.dcna(buffer, nth),
                    Nth16.sl(buffer, nth),
                    PacketFault.Type.DATA,
                    NONE,
                    NONE,
                    NONE,
                    true);
        }
        int source = Nth24.scna(buffer, nth);
        int destination = Nth24.dcna(buffer, nth);
        int serviceLevel = Nth24.sl(buffer, nth);
        if (!parser.has(Header.RTPH)) {
            return new Sighting(
                    source,
                    destination,
                    serviceLevel,
                    PacketFault.Type.ANY,
                    NONE,
                    NONE,
                    NONE,
                    true);
        }
        long rtph = parser.offset(Header.RTPH);
        PacketFault.Type type = typeOf(buffer, rtph);
        return new Sighting(
                source,
                destination,
                serviceLevel,
                type,
                jettyOf(parser, buffer),
                type == PacketFault.Type.DATA
                        ? Rtph.srcTpn(buffer, rtph)
                        : Rtph.dstTpn(buffer, rtph),
                Rtph.psn(buffer, rtph),
                type == PacketFault.Type.DATA && Rtph.last(buffer, rtph));
    }

    /** The same for a channel's data and for its acknowledgements. */
    long channelKey() {
        return (long) (type == PacketFault.Type.DATA ? sourceCna : destinationCna) << Integer.SIZE
                | channel;
    }

    private static PacketFault.Type typeOf(MemorySegment buffer, long rtph) {
        return switch (Rtph.opcode(buffer, rtph)) {
            case TpOpcode.RTP_DATA -> PacketFault.Type.DATA;
            case TpOpcode.TPACK, TpOpcode.TPACK_CC ->
                    Rtph.rspst(buffer, rtph) == Rtph.RSPST_ERROR
                            ? PacketFault.Type.TPNAK
                            : PacketFault.Type.TPACK;
            case TpOpcode.TPSACK, TpOpcode.TPSACK_CC -> PacketFault.Type.TPSACK;
            default -> PacketFault.Type.ANY;
        };
    }

    /** The one that issued the request, which its response names too. */
    private static int jettyOf(FrameParser parser, MemorySegment buffer) {
        if (parser.has(Header.BTAH)) {
            return Btah.iniRcId(buffer, parser.offset(Header.BTAH));
        }
        return parser.has(Header.ATAH) ? Atah.iniRcId(buffer, parser.offset(Header.ATAH)) : NONE;
    }
}
