package io.ubswitch.forwarding;

import com.lmax.disruptor.EventPoller;
import io.ubswitch.forwarding.route.PathSelector;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Classifies a frame, checks its partition, looks up its destination and picks its egress port. */
final class RouteStage implements EventPoller.Handler<FrameSlot> {
    private static final int IP_OFFSET = Lph.LENGTH + NthIp.LENGTH;

    private final int ownCna;
    private final SwitchPort[] ports;
    private final PathSelector selector;
    private final CreditReturns credits;
    private RouteTable routes = RouteTable.EMPTY;

    RouteStage(int ownCna, SwitchPort[] ports, PathSelector selector, CreditReturns credits) {
        this.ownCna = ownCna;
        this.ports = ports;
        this.selector = selector;
        this.credits = credits;
    }

    /** A batch sees one version of the routes. */
    void use(RouteTable version) {
        routes = version;
    }

    @Override
    public boolean onEvent(FrameSlot slot, long sequence, boolean endOfBatch) {
        slot.egressPort =
                switch (Lph.cfg(slot.buffer, slot.offset)) {
                    case Cfg.CNA24 -> routeCna24(slot);
                    case Cfg.CNA16, Cfg.CNA16_COHERENT -> routeCna16(slot);
                    case Cfg.IPV4 -> routeIpv4(slot);
                    case Cfg.IPV6 -> routeIpv6(slot);
                    case Cfg.NEIGHBOUR -> keep(slot);
                    default -> drop(slot, DropReason.RESERVED_CFG);
                };
        return true;
    }

    private int routeCna24(FrameSlot slot) {
        return slot.length < Lph.LENGTH + Nth24.LENGTH
                ? drop(slot, DropReason.MALFORMED)
                : routeCna(slot, Nth24.dcna(slot.buffer, slot.offset + Lph.LENGTH));
    }

    private int routeCna16(FrameSlot slot) {
        return slot.length < Lph.LENGTH + Nth16.LENGTH
                ? drop(slot, DropReason.MALFORMED)
                : routeCna(slot, Nth16.dcna(slot.buffer, slot.offset + Lph.LENGTH));
    }

    private int routeCna(FrameSlot slot, int destination) {
        return destination == ownCna
                ? keep(slot)
                : choose(slot, routes.lookupCna(destination), destination);
    }

    private int routeIpv4(FrameSlot slot) {
        MemorySegment frame = slot.buffer;
        long ip = slot.offset + IP_OFFSET;
        int ipLength = slot.length - IP_OFFSET;
        if (ipLength < Ipv4.LENGTH
                || Ipv4.version(frame, ip) != 4
                || Ipv4.headerLength(frame, ip) < Ipv4.LENGTH
                || Ipv4.headerLength(frame, ip) > ipLength) {
            return drop(slot, DropReason.MALFORMED);
        }
        int destination = Ipv4.destination(frame, ip);
        int port = routeIp(slot, Ipv4.ttl(frame, ip), routes.lookupIpv4(destination), destination);
        if (port != FrameSlot.NOWHERE) {
            Ipv4.decrementTtl(frame, ip);
        }
        return port;
    }

    private int routeIpv6(FrameSlot slot) {
        MemorySegment frame = slot.buffer;
        long ip = slot.offset + IP_OFFSET;
        if (slot.length - IP_OFFSET < Ipv6.LENGTH || Ipv6.version(frame, ip) != 6) {
            return drop(slot, DropReason.MALFORMED);
        }
        long high = Ipv6.destinationHigh(frame, ip);
        long low = Ipv6.destinationLow(frame, ip);
        int hopLimit = Ipv6.hopLimit(frame, ip);
        int port = routeIp(slot, hopLimit, routes.lookupIpv6(high, low), Long.hashCode(high ^ low));
        if (port != FrameSlot.NOWHERE) {
            Ipv6.setHopLimit(frame, ip, hopLimit - 1);
        }
        return port;
    }

    private int routeIp(FrameSlot slot, int hopsLeft, @Nullable Paths paths, int destination) {
        if (!ingress(slot).npi().passes(slot.buffer, slot.offset)) {
            return drop(slot, DropReason.NPI_DENIED);
        }
        return hopsLeft <= 1
                ? drop(slot, DropReason.TTL_EXPIRED)
                : choose(slot, paths, destination);
    }

    private int choose(FrameSlot slot, @Nullable Paths paths, int destination) {
        if (paths == null) {
            return drop(slot, DropReason.NO_ROUTE);
        }
        int port = selector.select(paths, destination, slot.buffer, slot.offset, slot.length);
        return port == PathSelector.NO_PORT ? drop(slot, DropReason.LINK_DOWN) : port;
    }

    private int keep(FrameSlot slot) {
        ingress(slot).counters().increment(PortCounter.LOCAL_FRAMES);
        credits.giveBack(slot.origin);
        return FrameSlot.NOWHERE;
    }

    private int drop(FrameSlot slot, DropReason reason) {
        ingress(slot).drops().increment(reason);
        credits.giveBack(slot.origin);
        return FrameSlot.NOWHERE;
    }

    private SwitchPort ingress(FrameSlot slot) {
        return ports[Origin.port(slot.origin)];
    }
}
