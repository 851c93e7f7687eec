package io.ubswitch.endpoint.network;

import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import io.ubswitch.wire.network.Udp;
import java.lang.foreign.MemorySegment;

/** Writes the LPH and the network headers of each format (section 5.2). */
final class NetworkHeaders {
    static final int ECN_BITS = 2;

    private static final int HOP_LIMIT = 64;
    private static final int FIRST_DYNAMIC_UDP_PORT = 0xC000;

    private NetworkHeaders() {}

    /** The bytes before the transport header. */
    static int length(HeaderFormat format) {
        return Lph.LENGTH
                + switch (format) {
                    case CNA24 -> Nth24.LENGTH;
                    case CNA16 -> Nth16.LENGTH;
                    case IPV4 -> NthIp.LENGTH + Ipv4.LENGTH + Udp.LENGTH;
                    case IPV6 -> NthIp.LENGTH + Ipv6.LENGTH + Udp.LENGTH;
                };
    }

    static int cfg(Route route) {
        return switch (route.format) {
            case CNA24 -> Cfg.CNA24;
            case CNA16 -> route.transport == TransportMode.BYPASS ? Cfg.CNA16_COHERENT : Cfg.CNA16;
            case IPV4 -> Cfg.IPV4;
            case IPV6 -> Cfg.IPV6;
        };
    }

    static void writeCna(MemorySegment frame, long at, Route route, int source) {
        if (route.format == HeaderFormat.CNA24) {
            int nlp = route.transport == TransportMode.CTP ? Nth24.NLP_CTPH : Nth24.NLP_RTPH;
            Nth24.write(
                    frame, at, source, route.destination, route.cci, route.entropy, route.sl, nlp);
        } else {
            // A CTPH on CFG 6 and a TAH on CFG 9 have the same code.
            Nth16.write(
                    frame,
                    at,
                    source,
                    route.destination,
                    route.cci,
                    route.entropy,
                    route.sl,
                    Nth16.NLP_CTPH);
        }
    }

    /** Writes an IP and a UDP header, which with all that follows take so many bytes. */
    static void writeIp(MemorySegment frame, long at, int bytes, Route route, NetworkSettings own) {
        IpPlan plan = own.ipPlan();
        int ipLength = route.format == HeaderFormat.IPV4 ? Ipv4.LENGTH : Ipv6.LENGTH;
        for (int word = 0; word < ipLength + Udp.LENGTH; word += Integer.BYTES) {
            frame.set(BigEndian.INT, at + word, 0);
        }
        if (route.format == HeaderFormat.IPV4) {
            Ipv4.setVersion(frame, at, 4);
            Ipv4.setIhl(frame, at, Ipv4.LENGTH / Integer.BYTES);
            Ipv4.setTos(frame, at, route.sl << ECN_BITS);
            Ipv4.setTotalLength(frame, at, bytes);
            Ipv4.setFlags(frame, at, Ipv4.FLAG_DONT_FRAGMENT);
            Ipv4.setTtl(frame, at, HOP_LIMIT);
            Ipv4.setProtocol(frame, at, Udp.PROTOCOL);
            Ipv4.setSource(frame, at, plan.ipv4Network() | own.cna());
            Ipv4.setDestination(frame, at, plan.ipv4Network() | route.destination);
            Ipv4.seal(frame, at);
        } else {
            Ipv6.setVersion(frame, at, 6);
            Ipv6.setTrafficClass(frame, at, route.sl << ECN_BITS);
            Ipv6.setPayloadLength(frame, at, bytes - ipLength);
            Ipv6.setNextHeader(frame, at, Udp.PROTOCOL);
            Ipv6.setHopLimit(frame, at, HOP_LIMIT);
            Ipv6.setSource(frame, at, plan.ipv6High(), plan.ipv6Low() | own.cna());
            Ipv6.setDestination(frame, at, plan.ipv6High(), plan.ipv6Low() | route.destination);
        }
        Udp.setSourcePort(frame, at + ipLength, FIRST_DYNAMIC_UDP_PORT | route.entropy);
        Udp.setDestinationPort(frame, at + ipLength, Udp.UB_PORT);
        Udp.setLength(frame, at + ipLength, bytes - ipLength);
    }
}
