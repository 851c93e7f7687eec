package io.ubswitch.lab.inprocess;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.run.Hosts;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.Neighbour;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A plan's nodes and links in a simulation. */
final class Fabric {
    private final Plan plan;
    private final Tuning tuning;
    private final Simulation simulation;
    private final Medium medium;
    private final FaultRules faults;
    private final Datagram.Pool datagrams;
    private final Transmitter.Traffic onCables = new Transmitter.Traffic();
    private final Transmitter.Traffic withinHosts = new Transmitter.Traffic();
    private final BitSet switchedHosts;
    private final Map<Port, Jack> jacks = new LinkedHashMap<>();
    private final Map<Port, Cable> cables = new HashMap<>();
    private final Map<Integer, HostStation> hosts = new LinkedHashMap<>();
    private final List<SwitchStation> switches = new ArrayList<>();

    /** The ends, on a cable or within a host, whose frames go to an endpoint. */
    private final List<Jack> lastHops = new ArrayList<>();

    private final List<Jack> innerJacks = new ArrayList<>();

    Fabric(
            Plan plan,
            Tables tables,
            Tuning tuning,
            Simulation simulation,
            Medium medium,
            FaultRules faults) {
        this.plan = plan;
        this.tuning = tuning;
        this.simulation = simulation;
        this.medium = medium;
        this.faults = faults;
        datagrams = new Datagram.Pool(simulation.memory());
        switchedHosts = Hosts.withOwnSwitch(plan, tables);
        List<List<Jack>> byNode =
                Stream.<List<Jack>>generate(ArrayList::new).limit(plan.nodes().size()).toList();
        plan.cables().forEach(this::lay);
        jacks.values().forEach(jack -> byNode.get(jack.port.node()).add(jack));
        TransportSettings transport = tuning.transport();
        for (int node = 0; node < byNode.size(); node++) {
            byNode.get(node).sort(Comparator.comparingInt(jack -> jack.port.number()));
            build(node, byNode.get(node), transport);
        }
        install(tables);
    }

    HostStation host(int node) {
        return requireNonNull(hosts.get(node));
    }

    Collection<HostStation> hosts() {
        return hosts.values();
    }

    List<SwitchPort> switchPorts() {
        return switches.stream().flatMap(each -> each.ports().stream()).toList();
    }

    /** The ends of the cables. */
    Collection<Jack> jacks() {
        return jacks.values();
    }

    Jack jack(Port port) {
        return requireNonNull(jacks.get(port));
    }

    Cable cable(Port port) {
        return requireNonNull(cables.get(port));
    }

    List<Jack> lastHops() {
        return lastHops;
    }

    /** How often a frame has crossed a cable. */
    long hops() {
        return onCables.frames;
    }

    boolean isUp() {
        return Stream.concat(jacks.values().stream(), innerJacks.stream())
                .allMatch(jack -> jack.transmitter().isUp());
    }

    /** Only the hosts that take part in a task get routes. */
    void install(Tables tables) {
        int[] goals =
                plan.tasks().stream()
                        .flatMapToInt(task -> IntStream.of(task.source(), task.destination()))
                        .distinct()
                        .toArray();
        switches.forEach(each -> each.install(tables, goals));
    }

    private void lay(Cable cable) {
        Wire fromOne = wire(cable, cable.one());
        Wire fromOther = wire(cable, cable.other());
        addJack(cable, cable.one(), fromOne, fromOther);
        addJack(cable, cable.other(), fromOther, fromOne);
    }

    private Wire wire(Cable cable, Port from) {
        long delayNs = cable.delayNs() + plan.nodes().get(from.node()).forwardDelayNs();
        return new Wire(
                simulation,
                datagrams,
                tuning.ticksPerByte(cable.bitsPerSecond()),
                tuning.ticks(delayNs),
                medium.carrierAt(from).orElse(null));
    }

    private void addJack(Cable cable, Port port, Wire outgoing, Wire incoming) {
        boolean isEndpoint = isEndpoint(port.node());
        var jack =
                new Jack(
                        port,
                        outgoing,
                        incoming,
                        tuning.link(cable, identity(port.node(), isEndpoint).onPort(port.number())),
                        faults.at(port.node(), port.number(), isEndpoint),
                        simulation,
                        onCables);
        jacks.put(port, jack);
        cables.put(port, cable);
        if (isEndpoint(cable.opposite(port).node())) {
            lastHops.add(jack);
        }
    }

    private void build(int node, List<Jack> ownJacks, TransportSettings transport) {
        List<Jack> endpointJacks = ownJacks;
        if (switchedHosts.get(node)) {
            var up = new Wire(simulation, datagrams, 0, 0, null);
            var down = new Wire(simulation, datagrams, 0, 0, null);
            endpointJacks = List.of(innerJack(node, up, down, true));
            ownJacks.add(innerJack(node, down, up, false));
            lastHops.add(ownJacks.getLast());
        }
        if (!isEndpoint(node) && !ownJacks.isEmpty()) {
            switches.add(new SwitchStation(simulation, plan, node, ownJacks, tuning.queues()));
        }
        if (plan.nodes().get(node).isHost()) {
            var network =
                    new NetworkSettings(
                            Plan.cnaOf(node),
                            Collections.nCopies(endpointJacks.size(), NetworkSettings.NO_PORT_CNA),
                            NetworkSettings.DEFAULT_UPI,
                            List.of(NetworkSettings.DEFAULT_NPI),
                            IpPlan.DEFAULT,
                            tuning.laneByPriority());
            var settings =
                    new EngineSettings(
                            network, transport, HeaderFormat.CNA24, transport.timeouts().peerNs());
            hosts.put(
                    node,
                    new HostStation(simulation, settings, endpointJacks, plan.settings(), faults));
        }
    }

    /** The link within a host takes no time. */
    private Jack innerJack(int node, Wire outgoing, Wire incoming, boolean isEndpoint) {
        innerJacks.add(
                new Jack(
                        new Port(node, Jack.INNER),
                        outgoing,
                        incoming,
                        Optional.of(tuning.innerLink(identity(node, isEndpoint))),
                        faults.at(node, Jack.INNER, isEndpoint),
                        simulation,
                        withinHosts));
        return innerJacks.getLast();
    }

    /** Whether the node's cables end at an endpoint. */
    private boolean isEndpoint(int node) {
        return plan.nodes().get(node).isHost() && !switchedHosts.get(node);
    }

    private Neighbour identity(int node, boolean isEndpoint) {
        return isEndpoint
                ? Neighbour.ofEndpoint(Plan.cnaOf(node))
                : Neighbour.ofSwitch(plan.nameOf(node), 0);
    }
}
