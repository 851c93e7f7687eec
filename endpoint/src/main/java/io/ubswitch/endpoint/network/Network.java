package io.ubswitch.endpoint.network;

import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.link.Link;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.NthIp;
import io.ubswitch.wire.transport.Rtph;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An endpoint's ports: builds frames in their links' own buffers, and checks what they deliver. */
public final class Network {
    public static final long NO_ROOM = -1;

    // A port's fitness. A quiet link may come back with nothing lost; a draining one may close.
    private static final int DOWN = 0;
    private static final int DRAINING = 1;
    private static final int QUIET = 2;
    private static final int FIT = 3;

    private final IntMap<Integer> portsByCna = new IntMap<>();
    private final Link[] links;
    private final boolean[] isQuiet;
    private final int[] portCnas;
    private final int[] laneBySl;
    private final Tally tally;
    private final Icrc icrc = new Icrc();
    private NetworkSettings settings;
    private Membership membership;

    // The frame being built.
    private Link link;
    private MemorySegment buffer;
    private long frameOffset;
    private int frameLength;
    private boolean hasIcrc;

    public Network(NetworkSettings settings, List<Link> links, Tally tally) {
        this.settings = settings;
        this.links = links.toArray(Link[]::new);
        this.tally = tally;
        membership = new Membership(settings);
        isQuiet = new boolean[links.size()];
        portCnas = settings.portCnas().stream().mapToInt(Integer::intValue).toArray();
        laneBySl = settings.laneBySl().stream().mapToInt(Integer::intValue).toArray();
        link = links.getFirst();
        buffer = link.sendBuffer();
    }

    public NetworkSettings settings() {
        return settings;
    }

    /** Takes a fabric manager's addresses, before any traffic. */
    public void readdress(int cna, int upi, IpPlan ipPlan) {
        settings =
                new NetworkSettings(
                        cna,
                        settings.portCnas(),
                        upi,
                        settings.npis(),
                        ipPlan,
                        settings.laneBySl());
        membership = new Membership(settings);
    }

    /** Bit n is set if port n leads to the CNA. With no bit set, any port may. */
    public int portsTo(int cna) {
        Integer ports = portsByCna.get(cna);
        return ports == null ? 0 : ports;
    }

    public void setPortsTo(int cna, int ports) {
        if (ports == 0) {
            portsByCna.remove(cna);
        } else {
            portsByCna.put(cna, ports);
        }
    }

    public Membership membership() {
        return membership;
    }

    public Packet newPacketView() {
        return new Packet(() -> settings.ipPlan());
    }

    public int portCount() {
        return links.length;
    }

    public int laneOf(int sl) {
        return laneBySl[sl];
    }

    /** Whether any port's link is up. */
    public boolean isUp() {
        return links[workingPort(0)].isUp();
    }

    /** Whether any port could take a frame, credit aside. */
    public boolean hasRoom() {
        for (Link each : links) {
            if (each.hasRoom()) {
                return true;
            }
        }
        return false;
    }

    public boolean isQuiet(int port) {
        return isQuiet[port];
    }

    public void setQuiet(int port, boolean value) {
        isQuiet[port] = value;
    }

    /** The first port from this one on among those that are fittest. */
    public int workingPort(int wanted) {
        return links.length == 1 ? 0 : fittest(wanted, ~0);
    }

    /** The memory that {@link #begin} last pointed into. */
    public MemorySegment buffer() {
        return buffer;
    }

    /**
     * Returns where to write the transport header and what follows it, or {@link #NO_ROOM}. The
     * padding is not in {@code transportBytes}, and is zero already.
     */
    public long begin(Route route, int transportBytes) {
        int port = links.length == 1 ? 0 : portFor(route);
        link = links[port];
        hasIcrc = route.transport != TransportMode.BYPASS;
        int prefix = NetworkHeaders.length(route.format);
        int trailer = hasIcrc ? Rtph.paddingFor(transportBytes) + Icrc.LENGTH : 0;
        frameLength = prefix + transportBytes + trailer;
        int lane = laneBySl[route.sl] < link.laneCount() ? laneBySl[route.sl] : 0;
        if (!link.canSend(lane, frameLength)) {
            return NO_ROOM;
        }
        buffer = link.sendBuffer();
        frameOffset = link.claim(frameLength);
        int plength = Plength.encode(frameLength - Lph.LENGTH);
        Lph.write(buffer, frameOffset, lane, NetworkHeaders.cfg(route), route.rt, plength);
        writeNetworkHeader(route, port);
        if (hasIcrc) {
            buffer.set(BigEndian.INT, frameOffset + prefix + transportBytes, 0);
        }
        return frameOffset + prefix;
    }

    public void finish() {
        if (hasIcrc) {
            icrc.seal(buffer, frameOffset, frameLength);
        }
        link.commit(frameLength);
        tally.framesSent++;
    }

    /**
     * Points the view at a frame, and returns why it must be dropped, or NONE. A fault that lies in
     * its transaction headers or its RTP opcode is left for the layers above.
     */
    public Syndrome accept(Packet packet, int port, MemorySegment frame, long offset, int length) {
        ParseResult result = packet.wrap(frame, offset, length, port);
        if (packet.hasIcrc() && !icrc.isValid(frame, offset, length)) {
            return Syndrome.ICRC_MISMATCH;
        }
        boolean isSound =
                result == ParseResult.OK
                        || result.isTransactionFault()
                        || (result == ParseResult.RESERVED_TP_OPCODE && packet.has(Header.RTPH));
        if (!isSound) {
            return result == ParseResult.ENCRYPTED
                    ? Syndrome.FRAME_UNSUPPORTED
                    : Syndrome.FRAME_MALFORMED;
        }
        boolean hasTransactions =
                packet.hasIcrc()
                        ? !packet.has(Header.SCAN)
                        : Lph.cfg(frame, offset) == Cfg.CNA16_COHERENT;
        if (!hasTransactions) {
            return Syndrome.FRAME_UNSUPPORTED;
        }
        return isOwn(packet, port) ? membership.check(packet) : Syndrome.WRONG_DESTINATION;
    }

    /** As {@link #workingPort}, among the ports that lead to the peer if one of them is up. */
    private int portFor(Route route) {
        int leading = portsTo(route.peerCna);
        if (leading != 0) {
            int port = fittest(route.port, leading);
            if (links[port].isUp()) {
                return port;
            }
        }
        return workingPort(route.port);
    }

    /** Bit n of the candidates stands for port n. */
    private int fittest(int wanted, int candidates) {
        int best = 0;
        int bestFitness = -1;
        for (int step = 0; step < links.length && bestFitness < FIT; step++) {
            int port = (wanted + step) % links.length;
            if ((candidates >> port & 1) != 0 && fitness(port) > bestFitness) {
                best = port;
                bestFitness = fitness(port);
            }
        }
        return best;
    }

    private int fitness(int port) {
        if (!links[port].isUp()) {
            return DOWN;
        }
        if (links[port].isPeerDraining()) {
            return DRAINING;
        }
        return isQuiet[port] ? QUIET : FIT;
    }

    /** The Primary CNA counts on any port, and a Port CNA on its own (section 5.3.2.2). */
    private boolean isOwn(Packet packet, int port) {
        int destination = packet.destination();
        if (packet.has(Header.NTH_IP)) {
            return destination == settings.cna() && packet.source() != IpPlan.FOREIGN;
        }
        return destination == settings.cna()
                || (destination == portCnas[port] && destination != NetworkSettings.NO_PORT_CNA);
    }

    private void writeNetworkHeader(Route route, int port) {
        long at = frameOffset + Lph.LENGTH;
        if (route.format.isIp()) {
            NthIp.write(buffer, at, route.cci, membership.npiOf(route.npiId));
            int ipBytes = frameLength - Lph.LENGTH - NthIp.LENGTH;
            NetworkHeaders.writeIp(buffer, at + NthIp.LENGTH, ipBytes, route, settings);
            return;
        }
        int portCna = route.isFromPort ? portCnas[port] : NetworkSettings.NO_PORT_CNA;
        boolean isUsable =
                portCna != NetworkSettings.NO_PORT_CNA
                        && (route.format == HeaderFormat.CNA24 || portCna <= 0xFFFF);
        NetworkHeaders.writeCna(buffer, at, route, isUsable ? portCna : settings.cna());
    }
}
