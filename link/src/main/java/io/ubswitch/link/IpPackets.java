package io.ubswitch.link;

import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Udp;
import java.lang.foreign.MemorySegment;

/** IP packets of either version. Only {@link #isWhole} may be given one that is not. */
final class IpPackets {
    private static final int ECN_MASK = 0b11;

    private IpPackets() {}

    /** Whether the bytes are one IP packet, of the length that its header states. */
    static boolean isWhole(MemorySegment buffer, long offset, int length) {
        if (length < Ipv4.LENGTH) {
            return false;
        }
        if (isIpv4(buffer, offset)) {
            int headerLength = Ipv4.headerLength(buffer, offset);
            return headerLength >= Ipv4.LENGTH
                    && headerLength <= length
                    && Ipv4.totalLength(buffer, offset) == length;
        }
        return Ipv6.version(buffer, offset) == 6
                && Ipv6.LENGTH + Ipv6.payloadLength(buffer, offset) == length;
    }

    static boolean isIpv4(MemorySegment buffer, long offset) {
        return Ipv4.version(buffer, offset) == 4;
    }

    /** Whether it is unfragmented UDP to UB's port, with room for an ICRC (§5.2.3). */
    static boolean isUb(MemorySegment buffer, long offset, int length) {
        boolean isIpv4 = isIpv4(buffer, offset);
        boolean isUdp =
                isIpv4
                        ? Ipv4.protocol(buffer, offset) == Udp.PROTOCOL
                                && !Ipv4.isFragment(buffer, offset)
                        : Ipv6.nextHeader(buffer, offset) == Udp.PROTOCOL;
        int headerLength = isIpv4 ? Ipv4.headerLength(buffer, offset) : Ipv6.LENGTH;
        return isUdp
                && length >= headerLength + Udp.LENGTH + Icrc.LENGTH
                && Udp.destinationPort(buffer, offset + headerLength) == Udp.UB_PORT;
    }

    static int ecn(MemorySegment buffer, long offset) {
        return trafficClass(buffer, offset) & ECN_MASK;
    }

    static void setEcn(MemorySegment buffer, long offset, int ecn) {
        int before = trafficClass(buffer, offset);
        int after = (before & ~ECN_MASK) | ecn;
        if (after == before) {
            return;
        }
        if (isIpv4(buffer, offset)) {
            Ipv4.changeTos(buffer, offset, after);
        } else {
            Ipv6.setTrafficClass(buffer, offset, after);
        }
    }

    private static int trafficClass(MemorySegment buffer, long offset) {
        return isIpv4(buffer, offset)
                ? Ipv4.tos(buffer, offset)
                : Ipv6.trafficClass(buffer, offset);
    }
}
