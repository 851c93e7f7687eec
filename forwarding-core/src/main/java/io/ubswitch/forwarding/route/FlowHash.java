package io.ubswitch.forwarding.route;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import io.ubswitch.wire.network.Udp;
import java.lang.foreign.MemorySegment;

/** A flow is its two addresses and the sender's entropy: LBF, or the UDP or TCP ports (§6.5.1). */
final class FlowHash {
    private static final int TCP = 6;
    private static final int PORTS_LENGTH = 4;

    private FlowHash() {}

    /** The frame must have a whole network header of a routable kind. */
    static long of(MemorySegment frame, long offset, int length) {
        long nth = offset + Lph.LENGTH;
        long ip = nth + NthIp.LENGTH;
        long end = offset + length;
        return switch (Lph.cfg(frame, offset)) {
            case Cfg.CNA24 ->
                    ofCna(Nth24.scna(frame, nth), Nth24.dcna(frame, nth), Nth24.lbf(frame, nth));
            case Cfg.IPV4 -> ofIpv4(frame, ip, end);
            case Cfg.IPV6 -> ofIpv6(frame, ip, end);
            default -> ofCna(Nth16.scna(frame, nth), Nth16.dcna(frame, nth), Nth16.lbf(frame, nth));
        };
    }

    static long ofName(String name) {
        long hash = name.length();
        for (int i = 0; i < name.length(); i++) {
            hash = mix(hash + name.charAt(i));
        }
        return hash;
    }

    /** The SplitMix64 finaliser: every input bit affects every output bit. */
    static long mix(long value) {
        long bits = (value ^ value >>> 30) * 0xBF58_476D_1CE4_E5B9L;
        bits = (bits ^ bits >>> 27) * 0x94D0_49BB_1331_11EBL;
        return bits ^ bits >>> 31;
    }

    private static long ofCna(int source, int destination, int lbf) {
        return (long) source << 32 | (long) destination << 8 | lbf;
    }

    private static long ofIpv4(MemorySegment frame, long ip, long end) {
        long addresses =
                (long) Ipv4.source(frame, ip) << 32
                        | Integer.toUnsignedLong(Ipv4.destination(frame, ip));
        // Only the first fragment has the ports, and all must take one path.
        long ports =
                Ipv4.isFragment(frame, ip)
                        ? 0
                        : ports(
                                frame,
                                Ipv4.protocol(frame, ip),
                                ip + Ipv4.headerLength(frame, ip),
                                end);
        return mix(addresses) + ports;
    }

    private static long ofIpv6(MemorySegment frame, long ip, long end) {
        long hash = mix(mix(Ipv6.sourceHigh(frame, ip)) + Ipv6.sourceLow(frame, ip));
        hash = mix(mix(hash + Ipv6.destinationHigh(frame, ip)) + Ipv6.destinationLow(frame, ip));
        return hash + ports(frame, Ipv6.nextHeader(frame, ip), ip + Ipv6.LENGTH, end);
    }

    /** TCP has its ports where UDP does. */
    private static long ports(MemorySegment frame, int protocol, long header, long end) {
        if ((protocol != Udp.PROTOCOL && protocol != TCP) || header + PORTS_LENGTH > end) {
            return 0;
        }
        return (long) Udp.sourcePort(frame, header) << 16 | Udp.destinationPort(frame, header);
    }
}
