package io.ubswitch.lab.up;

import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.fabric.topology.Distances;
import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.lab.live.Loopback;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A plan as switches with addresses, and a slot for each host. A slot is one port, so a host that
 * has anything but one link to a switch gets a switch of its own, which takes over its links.
 */
final class Wiring {
    /** The number of the port between a host and its own switch. */
    static final int INNER = -1;

    private static final int MAX_NAME_LENGTH = 64;

    /**
     * A switch's end of a link.
     *
     * @param delayNs what this end adds to the link's round trip
     */
    record End(
            String switchName,
            String name,
            Port port,
            HostPort listen,
            HostPort peer,
            boolean facesHost,
            long bitsPerSecond,
            long delayNs) {}

    /** The node is the plan's: a switch, or the host whose own switch this is. */
    record Box(String name, int node, int cna, List<End> ends) {}

    record Slot(String name, int cna, End end) {}

    private final Plan plan;
    private final Loopback loopback = new Loopback();
    private final Map<Integer, Box> boxes = new LinkedHashMap<>();
    private final Map<Integer, Slot> slots = new TreeMap<>();
    private final Map<Port, End> ends = new HashMap<>();

    Wiring(Plan plan) throws IOException {
        this.plan = plan;
        addBoxes();
        for (Cable cable : plan.cables()) {
            HostPort one = loopback.next();
            HostPort other = loopback.next();
            addEnd(cable, cable.one(), one, other);
            addEnd(cable, cable.other(), other, one);
        }
        for (Box box : boxes.values()) {
            if (plan.nodes().get(box.node()).isHost()) {
                var end =
                        new End(
                                box.name(),
                                portName(box, plan.nameOf(box.node())),
                                new Port(box.node(), INNER),
                                loopback.next(),
                                loopback.next(),
                                true,
                                Long.MAX_VALUE,
                                0);
                add(box, end, box.node());
            }
        }
    }

    Plan plan() {
        return plan;
    }

    Collection<Box> boxes() {
        return boxes.values();
    }

    Collection<Slot> slots() {
        return slots.values();
    }

    /** Empty if a host's program will be there. */
    Optional<End> endAt(Port port) {
        return Optional.ofNullable(ends.get(port));
    }

    /** The switch that is nearest to all others, from which a manager must reach every host. */
    Box centre() throws CommandException {
        List<Box> all = List.copyOf(boxes.values());
        Map<Integer, Integer> places = new HashMap<>();
        Topology.Builder builder = Topology.builder();
        all.forEach(box -> places.put(box.node(), builder.add(box.name(), Role.SWITCH)));
        for (Cable cable : plan.cables()) {
            Integer one = places.get(cable.one().node());
            Integer other = places.get(cable.other().node());
            if (one != null && other != null) {
                builder.link(one, other);
            }
        }
        var distances = new Distances(builder.build());
        int best = 0;
        int fewestHops = Integer.MAX_VALUE;
        for (int place = 0; place < all.size(); place++) {
            distances.from(place);
            for (int other = 0; other < all.size(); other++) {
                if (distances.hops(other) == Distances.UNREACHABLE) {
                    throw refusal(
                            "no path joins %s and %s, so no manager can reach both; link them, or give routes"
                                    .formatted(
                                            plan.nameOf(all.get(place).node()),
                                            plan.nameOf(all.get(other).node())));
                }
            }
            int hops = distances.hops(distances.reachedNode(all.size() - 1));
            best = hops < fewestHops ? place : best;
            fewestHops = Math.min(hops, fewestHops);
        }
        if (fewestHops >= ScanPacket.MAX_HOPS) {
            throw refusal(
                    "its hosts are up to %d hops from its centre, and a manager reaches %d; make it smaller, or give routes"
                            .formatted(fewestHops + 1, ScanPacket.MAX_HOPS));
        }
        return all.get(best);
    }

    CommandException refusal(String reason) {
        return new CommandException(Syndrome.CONFIG_INVALID, plan.name() + ": " + reason);
    }

    private void addBoxes() {
        int nodeCount = plan.nodes().size();
        int[] links = new int[nodeCount];
        var facesHost = new BitSet();
        for (Cable cable : plan.cables()) {
            for (Port port : List.of(cable.one(), cable.other())) {
                links[port.node()]++;
                facesHost.set(port.node(), plan.nodes().get(cable.opposite(port).node()).isHost());
            }
        }
        Set<String> names = plan.nodes().stream().map(Node::name).collect(Collectors.toSet());
        for (int node = 0; node < nodeCount; node++) {
            String name = plan.nameOf(node);
            if (!plan.nodes().get(node).isHost()) {
                boxes.put(node, new Box(name, node, Plan.cnaOf(node), new ArrayList<>()));
            } else if (links[node] != 1 || facesHost.get(node)) {
                String own = unused(name + "-switch", names::add);
                boxes.put(
                        node, new Box(own, node, Plan.cnaOf(nodeCount + node), new ArrayList<>()));
            }
        }
    }

    /** A host's program delays nothing, so its switch's end does it for both directions. */
    private void addEnd(Cable cable, Port port, HostPort listen, HostPort peer) {
        Box box = boxes.get(port.node());
        if (box == null) {
            return;
        }
        Port far = cable.opposite(port);
        boolean facesHost = !boxes.containsKey(far.node());
        add(
                box,
                new End(
                        box.name(),
                        portName(box, plan.nameOf(far.node())),
                        port,
                        listen,
                        peer,
                        facesHost,
                        cable.bitsPerSecond(),
                        delayFrom(port, cable) + (facesHost ? delayFrom(far, cable) : 0)),
                far.node());
    }

    private long delayFrom(Port port, Cable cable) {
        return cable.delayNs() + plan.nodes().get(port.node()).forwardDelayNs();
    }

    private void add(Box box, End end, int farNode) {
        box.ends().add(end);
        ends.put(end.port(), end);
        if (end.facesHost()) {
            slots.put(farNode, new Slot(plan.nameOf(farNode), Plan.cnaOf(farNode), end));
        }
    }

    private static String portName(Box box, String neighbour) {
        return unused(
                neighbour, name -> box.ends().stream().noneMatch(end -> end.name().equals(name)));
    }

    /** The name itself if it will do, or else with a number, as in {@code spine0.2}. */
    private static String unused(String wanted, Predicate<String> isFree) {
        for (int number = 1; ; number++) {
            String suffix = number == 1 ? "" : "." + number;
            int room = MAX_NAME_LENGTH - suffix.length();
            String name = wanted.substring(0, Math.min(wanted.length(), room)) + suffix;
            if (isFree.test(name)) {
                return name;
            }
        }
    }
}
