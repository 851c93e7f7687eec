package io.ubswitch.forwarding;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.route.Candidate;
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
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of a frame, and counts nothing. A {@link Verdict} is the answer. One per
 * thread.
 */
final class Router {
    private static final int IP_OFFSET = Lph.LENGTH + NthIp.LENGTH;

    private final SharedState shared;
    private final PortPolicy[] policies;
    private final PathSelector selector;
    private int ownCna;
    private int latestCna = SwitchSettings.NO_CNA;
    private @Nullable Paths latestPaths;
    private RouteTable routes = RouteTable.EMPTY;
    private BitSet upPorts = new BitSet();

    Router(SwitchSettings settings, SharedState shared) {
        this.shared = shared;
        ownCna = settings.cna();
        // The switch itself counts as the input after the last port.
        policies = new PortPolicy[settings.ports().size() + 1];
        Arrays.setAll(
                policies,
                port ->
                        port < settings.ports().size()
                                ? settings.ports().get(port).policy()
                                : PortPolicy.OPEN);
        selector =
                new PathSelector(
                        settings.name(),
                        settings.ports().stream().map(PortSettings::name).toList(),
                        shared.states,
                        settings.isAdaptive());
    }

    /** A batch sees one version of the routes. */
    void beginBatch() {
        RouteTable newest = shared.routes;
        if (!newest.equals(routes)) {
            routes = newest;
            latestCna = SwitchSettings.NO_CNA;
        }
        ownCna = shared.cna();
        upPorts = shared.upPorts;
        selector.beginBatch();
    }

    /** Checks a frame that has just arrived, and readies it for the port that it returns. */
    int route(MemorySegment frame, long offset, int length, int ingress) {
        PortPolicy policy = policies[ingress];
        int verdict =
                switch (Lph.cfg(frame, offset)) {
                    case Cfg.CNA24 ->
                            length < Lph.LENGTH + Nth24.LENGTH
                                    ? Verdict.drop(DropReason.MALFORMED)
                                    : toCna24(frame, offset, length, ingress);
                    case Cfg.CNA16, Cfg.CNA16_COHERENT ->
                            routeCna16(frame, offset, length, ingress);
                    case Cfg.IPV4 -> routeIpv4(frame, offset, length, ingress);
                    case Cfg.IPV6 -> routeIpv6(frame, offset, length, ingress);
                    case Cfg.NEIGHBOUR -> Verdict.LOCAL;
                    default -> Verdict.drop(DropReason.RESERVED_CFG);
                };
        if (Verdict.isPort(verdict)) {
            policy.lanes().classify(frame, offset);
        }
        return stepInValley(frame, offset, ingress, verdict);
    }

    /** The version of this batch. */
    RouteTable routes() {
        return routes;
    }

    List<Candidate> explain(Paths paths, int ingress, MemorySegment frame) {
        return selector.explain(paths, Lph.rt(frame, 0), ingress);
    }

    /** Chooses again for a frame whose port has failed. Its lane is left to {@link #move}. */
    int reroute(MemorySegment frame, long offset, int length, int ingress) {
        return switch (Lph.cfg(frame, offset)) {
            case Cfg.CNA24 -> toCna24(frame, offset, length, ingress);
            case Cfg.CNA16, Cfg.CNA16_COHERENT -> toCna16(frame, offset, length, ingress);
            case Cfg.IPV4 -> toIpv4(frame, offset, length, ingress);
            case Cfg.IPV6 -> toIpv6(frame, offset, length, ingress);
            default -> Verdict.drop(DropReason.NO_ROUTE);
        };
    }

    /** Readies a frame for another port than it was routed to. One switch is one valley at most. */
    int move(MemorySegment frame, long offset, int ingress, int from, int to) {
        return isValley(ingress, from) ? to : stepInValley(frame, offset, ingress, to);
    }

    /** Whether the frame came down by one port and goes up by the other, in this batch. */
    boolean isValley(int ingress, int verdict) {
        return upPorts.get(ingress) && Verdict.isPort(verdict) && upPorts.get(verdict);
    }

    /** A lane that wrapped round could close a circle of credit, so the last one is a dead end. */
    private int stepInValley(MemorySegment frame, long offset, int ingress, int verdict) {
        if (!isValley(ingress, verdict)) {
            return verdict;
        }
        int lane = Lph.vl(frame, offset) + 1;
        if (lane >= shared.ports[verdict].link().laneCount()) {
            return Verdict.drop(DropReason.LANE_LIMIT);
        }
        Lph.setVl(frame, offset, lane);
        return verdict;
    }

    private int routeCna16(MemorySegment frame, long offset, int length, int ingress) {
        if (length < Lph.LENGTH + Nth16.LENGTH) {
            return Verdict.drop(DropReason.MALFORMED);
        }
        long nth = offset + Lph.LENGTH;
        if (Nth16.mgmt(frame, nth) && !policies[ingress].isTrusted()) {
            return Verdict.drop(DropReason.MGMT_DENIED);
        }
        // The agent follows source routes (§10.4.3.2).
        return Nth16.nlp(frame, nth) == Nth16.NLP_ENUMERATION && Lph.cfg(frame, offset) == Cfg.CNA16
                ? Verdict.LOCAL
                : toCna16(frame, offset, length, ingress);
    }

    private int routeIpv4(MemorySegment frame, long offset, int length, int ingress) {
        long ip = offset + IP_OFFSET;
        int ipLength = length - IP_OFFSET;
        if (ipLength < Ipv4.LENGTH
                || Ipv4.version(frame, ip) != 4
                || Ipv4.headerLength(frame, ip) < Ipv4.LENGTH
                || Ipv4.headerLength(frame, ip) > ipLength) {
            return Verdict.drop(DropReason.MALFORMED);
        }
        if (!policies[ingress].partitions().admit(frame, offset)) {
            return Verdict.drop(DropReason.NPI_DENIED);
        }
        if (Ipv4.ttl(frame, ip) <= 1) {
            return Verdict.drop(DropReason.TTL_EXPIRED);
        }
        Ipv4.decrementTtl(frame, ip);
        return toIpv4(frame, offset, length, ingress);
    }

    private int routeIpv6(MemorySegment frame, long offset, int length, int ingress) {
        long ip = offset + IP_OFFSET;
        if (length - IP_OFFSET < Ipv6.LENGTH || Ipv6.version(frame, ip) != 6) {
            return Verdict.drop(DropReason.MALFORMED);
        }
        if (!policies[ingress].partitions().admit(frame, offset)) {
            return Verdict.drop(DropReason.NPI_DENIED);
        }
        int hopLimit = Ipv6.hopLimit(frame, ip);
        if (hopLimit <= 1) {
            return Verdict.drop(DropReason.TTL_EXPIRED);
        }
        Ipv6.setHopLimit(frame, ip, hopLimit - 1);
        return toIpv6(frame, offset, length, ingress);
    }

    private int toCna24(MemorySegment frame, long offset, int length, int ingress) {
        int cna = Nth24.dcna(frame, offset + Lph.LENGTH);
        return cna == ownCna
                ? Verdict.LOCAL
                : choose(pathsTo(cna), cna, frame, offset, length, ingress);
    }

    private int toCna16(MemorySegment frame, long offset, int length, int ingress) {
        int cna = Nth16.dcna(frame, offset + Lph.LENGTH);
        return cna == ownCna
                ? Verdict.LOCAL
                : choose(pathsTo(cna), cna, frame, offset, length, ingress);
    }

    /** Frames come in runs to one destination. */
    private @Nullable Paths pathsTo(int cna) {
        if (cna != latestCna) {
            latestCna = cna;
            latestPaths = routes.lookupCna(cna);
        }
        return latestPaths;
    }

    private int toIpv4(MemorySegment frame, long offset, int length, int ingress) {
        int address = Ipv4.destination(frame, offset + IP_OFFSET);
        return choose(routes.lookupIpv4(address), address, frame, offset, length, ingress);
    }

    private int toIpv6(MemorySegment frame, long offset, int length, int ingress) {
        long high = Ipv6.destinationHigh(frame, offset + IP_OFFSET);
        long low = Ipv6.destinationLow(frame, offset + IP_OFFSET);
        Paths paths = routes.lookupIpv6(high, low);
        return choose(paths, Long.hashCode(high ^ low), frame, offset, length, ingress);
    }

    private int choose(
            @Nullable Paths paths,
            int destination,
            MemorySegment frame,
            long offset,
            int length,
            int ingress) {
        if (paths == null) {
            return Verdict.drop(DropReason.NO_ROUTE);
        }
        int port = selector.select(paths, destination, ingress, frame, offset, length);
        if (port >= 0) {
            return port;
        }
        return Verdict.drop(
                port == PathSelector.NO_PORT ? DropReason.LINK_DOWN : DropReason.DETOUR_LIMIT);
    }
}
