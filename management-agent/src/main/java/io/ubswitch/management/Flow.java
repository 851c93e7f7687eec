package io.ubswitch.management;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import io.ubswitch.wire.network.Udp;
import java.lang.foreign.MemorySegment;

/** The frames to trace: all that a switch looks at when it forwards one. */
public sealed interface Flow {
    /** New headers of such a frame, from the LPH on. */
    MemorySegment head();

    /** Frames of CFG 7. Those with 16-bit addresses take the same path. */
    record Cna(int vl, int rt, int source, int destination, int lbf, int sl) implements Flow {
        @Override
        public MemorySegment head() {
            MemorySegment head = blank(vl, Cfg.CNA24, rt, Nth24.LENGTH);
            Nth24.write(head, Lph.LENGTH, source, destination, 0, lbf, sl, Nth24.NLP_RTPH);
            return head;
        }
    }

    /** An IP address, left-aligned in 128 bits, and a UDP or TCP port. */
    record Socket(long high, long low, int port) {}

    /** UDP packets. TCP with the same ports takes the same path. */
    record Ip(
            int vl,
            int rt,
            boolean isVersion6,
            Socket source,
            Socket destination,
            int npi,
            int dscp)
            implements Flow {
        private static final int IP_AT = Lph.LENGTH + NthIp.LENGTH;
        private static final int HOP_LIMIT = 64;
        private static final int ECN_BITS = 2;

        @Override
        public MemorySegment head() {
            int ipLength = isVersion6 ? Ipv6.LENGTH : Ipv4.LENGTH;
            MemorySegment head =
                    blank(
                            vl,
                            isVersion6 ? Cfg.IPV6 : Cfg.IPV4,
                            rt,
                            NthIp.LENGTH + ipLength + Udp.LENGTH);
            NthIp.write(head, Lph.LENGTH, 0, npi);
            if (isVersion6) {
                writeIpv6(head);
            } else {
                writeIpv4(head);
            }
            int udpAt = IP_AT + ipLength;
            Udp.setSourcePort(head, udpAt, source.port());
            Udp.setDestinationPort(head, udpAt, destination.port());
            Udp.setLength(head, udpAt, Udp.LENGTH);
            return head;
        }

        private void writeIpv4(MemorySegment head) {
            Ipv4.setVersion(head, IP_AT, 4);
            Ipv4.setIhl(head, IP_AT, Ipv4.LENGTH / Integer.BYTES);
            Ipv4.setTos(head, IP_AT, dscp << ECN_BITS);
            Ipv4.setTotalLength(head, IP_AT, Ipv4.LENGTH + Udp.LENGTH);
            Ipv4.setTtl(head, IP_AT, HOP_LIMIT);
            Ipv4.setProtocol(head, IP_AT, Udp.PROTOCOL);
            Ipv4.setSource(head, IP_AT, (int) (source.high() >>> Integer.SIZE));
            Ipv4.setDestination(head, IP_AT, (int) (destination.high() >>> Integer.SIZE));
            Ipv4.seal(head, IP_AT);
        }

        private void writeIpv6(MemorySegment head) {
            Ipv6.setVersion(head, IP_AT, 6);
            Ipv6.setTrafficClass(head, IP_AT, dscp << ECN_BITS);
            Ipv6.setPayloadLength(head, IP_AT, Udp.LENGTH);
            Ipv6.setNextHeader(head, IP_AT, Udp.PROTOCOL);
            Ipv6.setHopLimit(head, IP_AT, HOP_LIMIT);
            Ipv6.setSource(head, IP_AT, source.high(), source.low());
            Ipv6.setDestination(head, IP_AT, destination.high(), destination.low());
        }
    }

    private static MemorySegment blank(int vl, int cfg, int rt, int payloadBytes) {
        var head = MemorySegment.ofArray(new byte[Lph.LENGTH + payloadBytes]);
        Lph.write(head, 0, vl, cfg, rt, Plength.encode(payloadBytes));
        return head;
    }
}
