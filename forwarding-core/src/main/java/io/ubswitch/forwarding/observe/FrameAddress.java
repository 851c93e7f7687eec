package io.ubswitch.forwarding.observe;

import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Reads one of the two addresses of a frame of any kind. The frame may be cut short. */
public enum FrameAddress {
    SOURCE,
    DESTINATION;

    private static final int IP_AT = Lph.LENGTH + NthIp.LENGTH;
    private static final int CNA_BITS = 24;

    /** The address as a prefix of full length, unless the frame has none. */
    public Optional<Prefix> of(MemorySegment frame) {
        Prefix.Family family = family(frame, 0, (int) frame.byteSize());
        int bits =
                switch (family) {
                    case CNA -> CNA_BITS;
                    case IPV4 -> Integer.SIZE;
                    case IPV6 -> 2 * Long.SIZE;
                    case ANY -> 0;
                };
        return bits == 0
                ? Optional.empty()
                : Optional.of(new Prefix(family, high(frame, 0), low(frame, 0), bits));
    }

    boolean isIn(Prefix prefix, MemorySegment frame, long at, int length) {
        return prefix.family() == Prefix.Family.ANY
                || (prefix.family() == family(frame, at, length)
                        && agree(prefix.high(), high(frame, at), prefix.length())
                        && agree(prefix.low(), low(frame, at), prefix.length() - Long.SIZE));
    }

    private static boolean agree(long one, long other, int bits) {
        return Long.numberOfLeadingZeros(one ^ other) >= Math.min(bits, Long.SIZE);
    }

    /** {@code ANY} stands for none. */
    private static Prefix.Family family(MemorySegment frame, long at, int length) {
        if (length < Lph.LENGTH + Nth16.LENGTH) {
            return Prefix.Family.ANY;
        }
        return switch (Lph.cfg(frame, at)) {
            case Cfg.CNA16, Cfg.CNA16_COHERENT -> Prefix.Family.CNA;
            case Cfg.CNA24 ->
                    length < Lph.LENGTH + Nth24.LENGTH ? Prefix.Family.ANY : Prefix.Family.CNA;
            case Cfg.IPV4 -> length < IP_AT + Ipv4.LENGTH ? Prefix.Family.ANY : Prefix.Family.IPV4;
            case Cfg.IPV6 -> length < IP_AT + Ipv6.LENGTH ? Prefix.Family.ANY : Prefix.Family.IPV6;
            default -> Prefix.Family.ANY;
        };
    }

    private long high(MemorySegment frame, long at) {
        long ip = at + IP_AT;
        return switch (Lph.cfg(frame, at)) {
            case Cfg.IPV4 ->
                    (long) (this == SOURCE ? Ipv4.source(frame, ip) : Ipv4.destination(frame, ip))
                            << Integer.SIZE;
            case Cfg.IPV6 ->
                    this == SOURCE ? Ipv6.sourceHigh(frame, ip) : Ipv6.destinationHigh(frame, ip);
            default -> (long) cna(frame, at) << (Long.SIZE - CNA_BITS);
        };
    }

    private int cna(MemorySegment frame, long at) {
        long nth = at + Lph.LENGTH;
        if (Lph.cfg(frame, at) == Cfg.CNA24) {
            return this == SOURCE ? Nth24.scna(frame, nth) : Nth24.dcna(frame, nth);
        }
        return this == SOURCE ? Nth16.scna(frame, nth) : Nth16.dcna(frame, nth);
    }

    private long low(MemorySegment frame, long at) {
        if (Lph.cfg(frame, at) != Cfg.IPV6) {
            return 0;
        }
        long ip = at + IP_AT;
        return this == SOURCE ? Ipv6.sourceLow(frame, ip) : Ipv6.destinationLow(frame, ip);
    }
}
