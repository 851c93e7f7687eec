package io.ubswitch.lab.sim.trial;

import static io.ubswitch.lab.sim.Simulation.MS;
import static io.ubswitch.lab.sim.Simulation.US;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.lab.sim.Cable;
import io.ubswitch.lab.sim.Device;
import io.ubswitch.lab.sim.ShortestRoutes;
import io.ubswitch.lab.sim.SimHost;
import io.ubswitch.lab.sim.SimSwitch;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.ReliableLink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A seed's fabric: its hosts and their services, its switches, and the cables between them. */
final class Testbed {
    static final int LANES = 2;
    static final long PEER_TIMEOUT_NS = 4000 * MS;

    private static final int CELL_BYTES = 160;
    private static final List<Integer> MTUS = List.of(1024, 1024, 4096, 8192);
    private static final List<IntFunction<CongestionControl>> CONTROLS =
            List.of(
                    CongestionControl::none,
                    CongestionControl::ldcp,
                    CongestionControl::caqm,
                    CongestionControl::dcqcn,
                    CongestionControl::fecnRtt);

    enum Shape {
        /** One switch. */
        STAR,
        /** Two joined switches, and every host on both. */
        TWO_PLANES,
        /** Two leaves under two spines. */
        LEAF_SPINE
    }

    /** What lies under the transport. Only RTP is asked to survive any but the first. */
    enum Links {
        RELIABLE,
        RELIABLE_WITH_FRAME_FAULTS,
        RAW
    }

    final List<SimHost> hosts = new ArrayList<>();
    final List<SimSwitch> switches = new ArrayList<>();
    final List<Cable> cables = new ArrayList<>();

    /** The service of most Jetties. */
    final Service service;

    final Links links;

    private final Simulation simulation;
    private final Dice dice;
    private final Shape shape;
    private final @Nullable LinkSettings link;

    Testbed(Simulation simulation) {
        this.simulation = simulation;
        dice = new Dice(simulation.newRandom());
        IntFunction<CongestionControl> control = dice.pick(CONTROLS);
        int mtu = dice.pick(MTUS);
        service = Pairings.draw(dice, control.apply(mtu).signal(), dice.oneIn(4));
        boolean isRtp = service.profile().transport() == TransportMode.RTP;
        links = isRtp ? dice.pick(List.of(Links.values())) : Links.RELIABLE;
        link = links == Links.RAW ? null : drawLink();
        boolean needsPaths =
                service.profile().routing().isPerPacket() || service.profile().channels() > 1;
        shape =
                dice.pick(
                        needsPaths
                                ? List.of(Shape.TWO_PLANES, Shape.LEAF_SPINE)
                                : List.of(Shape.values()));
        for (int count = dice.pick(List.of(2, 2, 3, 3, 4)); count > 0; count--) {
            addHost(dice.oneIn(8) ? dice.pick(MTUS) : mtu, control);
        }
        wire();
        boolean hasDetours = link != null && dice.oneIn(2);
        hosts.forEach(host -> ShortestRoutes.install(host, hasDetours));
    }

    /** A service for another Jetty, which the links allow. */
    Service drawService() {
        return dice.oneIn(3)
                ? Pairings.draw(dice, service.profile().signal(), links != Links.RELIABLE)
                : service;
    }

    /** What has yet to come back of the fabric's buffers and credits, or null if nothing has. */
    @Nullable String debt() {
        for (SimSwitch each : switches) {
            for (SwitchPort port : each.ports()) {
                if (port.counters().get(PortCounter.QUEUED_BYTES) != 0) {
                    return each + " has bytes queued for " + port.name();
                }
            }
        }
        for (Device device : Stream.concat(hosts.stream(), switches.stream()).toList()) {
            if (!device.links().stream().allMatch(this::isAtRest)) {
                return device + " has a link that is down, or lacks credit or an acknowledgement";
            }
        }
        return null;
    }

    @Override
    public String toString() {
        return "%d hosts, %s, %s links, mostly %s".formatted(hosts.size(), shape, links, service);
    }

    private boolean isAtRest(Link each) {
        if (link == null || !(each instanceof ReliableLink reliable)) {
            return true;
        }
        int cells = link.laneBytes() / CELL_BYTES;
        return reliable.isUp()
                && !reliable.awaitsAck()
                && IntStream.range(0, LANES)
                        .allMatch(lane -> reliable.availableCells(lane) == cells);
    }

    private LinkSettings drawLink() {
        return new LinkSettings(
                LANES,
                CELL_BYTES * dice.pick(List.of(128, 400, 1000)),
                1 << 3,
                dice.pick(List.of(1472, 8972)),
                425_984,
                1 << 15,
                MS / 10,
                500 * MS,
                8000 * MS,
                LinkOptions.PLAIN);
    }

    private void addHost(int mtu, IntFunction<CongestionControl> control) {
        int cna = 0x0201 + hosts.size();
        int portCount = shape == Shape.TWO_PLANES ? 2 : 1;
        boolean hasPortCnas = dice.oneIn(2);
        List<Integer> portCnas =
                IntStream.rangeClosed(1, portCount)
                        .mapToObj(
                                port ->
                                        hasPortCnas
                                                ? cna + (port << 12)
                                                : NetworkSettings.NO_PORT_CNA)
                        .toList();
        var timeouts = new TransportSettings.Timeouts(MS, 2 * MS, 32 * MS, PEER_TIMEOUT_NS);
        var transport =
                new TransportSettings(
                        mtu,
                        dice.pick(List.of(4, 16, 64, 1023)),
                        MS / 10,
                        timeouts,
                        control,
                        List.of(),
                        Map.of());
        HeaderFormat format = service.profile().format();
        var settings =
                new EngineSettings(
                        NetworkSettings.of(cna, portCnas),
                        transport,
                        format == HeaderFormat.CNA16 ? HeaderFormat.CNA24 : format,
                        2 * PEER_TIMEOUT_NS);
        hosts.add(new SimHost(simulation, "h" + hosts.size(), settings));
    }

    private void wire() {
        SimSwitch first = addSwitch();
        SimSwitch second = shape == Shape.STAR ? first : addSwitch();
        for (int i = 0; i < hosts.size(); i++) {
            join(hosts.get(i), i % 2 == 0 ? first : second);
            if (shape == Shape.TWO_PLANES) {
                join(hosts.get(i), i % 2 == 0 ? second : first);
            }
        }
        if (shape == Shape.TWO_PLANES) {
            join(first, second);
        } else if (shape == Shape.LEAF_SPINE) {
            for (SimSwitch spine : List.of(addSwitch(), addSwitch())) {
                join(first, spine);
                join(second, spine);
            }
        }
    }

    /** A slow switch builds the queues that congestion control acts on. */
    private SimSwitch addSwitch() {
        long bitsPerSecond =
                dice.oneIn(3) ? dice.between(1, 10) * 200_000_000L : QueueSettings.UNPACED;
        var queues =
                new QueueSettings(
                        64 * 1024,
                        List.of(),
                        Map.of(),
                        new MarkSettings(2048, 16_384, false),
                        bitsPerSecond);
        switches.add(new SimSwitch(simulation, "s" + switches.size(), queues, dice.oneIn(2)));
        return switches.getLast();
    }

    /** Unequal delays let one path overtake another. */
    private void join(Device one, Device other) {
        cables.add(new Cable(one, other, dice.between(2, 60) * US, link));
    }
}
