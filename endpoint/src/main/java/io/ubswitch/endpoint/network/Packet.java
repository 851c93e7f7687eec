package io.ubswitch.endpoint.network;

import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Eidh256;
import io.ubswitch.wire.network.Eidh40;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import io.ubswitch.wire.network.Udp;
import io.ubswitch.wire.transaction.BtahWord;
import io.ubswitch.wire.transport.RtphWords;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/** A reusable view of a received frame, valid until the call that passed it returns. */
public final class Packet {
    private final FrameParser parser = new FrameParser();
    private final Supplier<IpPlan> ipPlan;
    private MemorySegment buffer = MemorySegment.NULL;
    private ParseResult result = ParseResult.TRUNCATED;
    private long offset;
    private int length;
    private int port;
    private int cfg;

    Packet(Supplier<IpPlan> ipPlan) {
        this.ipPlan = ipPlan;
    }

    ParseResult wrap(MemorySegment frames, long frameOffset, int frameLength, int ingressPort) {
        buffer = frames;
        offset = frameOffset;
        length = frameLength;
        port = ingressPort;
        cfg = Lph.cfg(frames, frameOffset);
        result = parser.parse(frames, frameOffset, frameLength);
        return result;
    }

    long frameOffset() {
        return offset;
    }

    int frameLength() {
        return length;
    }

    boolean hasIcrc() {
        return parser.hasIcrc();
    }

    public MemorySegment buffer() {
        return buffer;
    }

    public ParseResult result() {
        return result;
    }

    public boolean has(Header header) {
        return parser.has(header);
    }

    public long at(Header header) {
        return parser.offset(header);
    }

    public int lengthOf(Header header) {
        return parser.length(header);
    }

    public RtphWords rtph() {
        return parser.rtph();
    }

    public BtahWord btah() {
        return parser.btah();
    }

    public long payloadOffset() {
        return parser.payloadOffset();
    }

    public int payloadLength() {
        return parser.payloadLength();
    }

    /** Whether this packet ends its operation, as every one outside RTP does. */
    public boolean isLast() {
        return !has(Header.RTPH) || rtph().last();
    }

    /** What congestion control counts of an RTP packet: from its transport header to its ICRC. */
    public int transportBytes() {
        return (int) (offset + length - at(Header.RTPH));
    }

    /** The port that it came in by. */
    public int port() {
        return port;
    }

    public int rt() {
        return Lph.rt(buffer, offset);
    }

    public HeaderFormat format() {
        return switch (cfg) {
            case Cfg.CNA24 -> HeaderFormat.CNA24;
            case Cfg.IPV4 -> HeaderFormat.IPV4;
            case Cfg.IPV6 -> HeaderFormat.IPV6;
            default -> HeaderFormat.CNA16;
        };
    }

    public TransportMode transport() {
        if (has(Header.RTPH)) {
            return TransportMode.RTP;
        }
        if (has(Header.UTPH)) {
            return TransportMode.UTP;
        }
        return has(Header.CTPH) ? TransportMode.CTP : TransportMode.BYPASS;
    }

    /** The CNA that replies go to, which may be a Port CNA. */
    public int source() {
        return switch (format()) {
            case CNA24 -> Nth24.scna(buffer, nth());
            case CNA16 -> Nth16.scna(buffer, nth());
            case IPV4 -> ipPlan.get().cnaOf(Ipv4.source(buffer, ip()));
            case IPV6 ->
                    ipPlan.get().cnaOf(Ipv6.sourceHigh(buffer, ip()), Ipv6.sourceLow(buffer, ip()));
        };
    }

    /** The sender's Primary CNA, which serves as its EID; without an EIDH, the source. */
    public int sender() {
        if (has(Header.EIDH40)) {
            return Eidh40.seid(buffer, at(Header.EIDH40));
        }
        return has(Header.EIDH256)
                ? (int) Eidh256.seidLow(buffer, at(Header.EIDH256)) & 0xFF_FFFF
                : source();
    }

    int destination() {
        return switch (format()) {
            case CNA24 -> Nth24.dcna(buffer, nth());
            case CNA16 -> Nth16.dcna(buffer, nth());
            case IPV4 -> ipPlan.get().cnaOf(Ipv4.destination(buffer, ip()));
            case IPV6 ->
                    ipPlan.get()
                            .cnaOf(
                                    Ipv6.destinationHigh(buffer, ip()),
                                    Ipv6.destinationLow(buffer, ip()));
        };
    }

    public int cci() {
        return switch (format()) {
            case CNA24 -> Nth24.cci(buffer, nth());
            case CNA16 -> Nth16.cci(buffer, nth());
            case IPV4, IPV6 -> NthIp.cci(buffer, nth());
        };
    }

    public int entropy() {
        return switch (format()) {
            case CNA24 -> Nth24.lbf(buffer, nth());
            case CNA16 -> Nth16.lbf(buffer, nth());
            case IPV4, IPV6 -> Udp.sourcePort(buffer, at(Header.UDP)) & 0xFF;
        };
    }

    /** An IP frame's service level is the low four bits of its DSCP. */
    public int sl() {
        return switch (format()) {
            case CNA24 -> Nth24.sl(buffer, nth());
            case CNA16 -> Nth16.sl(buffer, nth());
            case IPV4 -> Ipv4.tos(buffer, ip()) >> NetworkHeaders.ECN_BITS & 0xF;
            case IPV6 -> Ipv6.trafficClass(buffer, ip()) >> NetworkHeaders.ECN_BITS & 0xF;
        };
    }

    /** The id of its network partition, or 0 if its format has none. */
    public int npiId() {
        return format().isIp() ? NthIp.npiId(buffer, nth()) : 0;
    }

    private long nth() {
        return offset + Lph.LENGTH;
    }

    private long ip() {
        return nth() + NthIp.LENGTH;
    }
}
