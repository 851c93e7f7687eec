package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.fabric.topology.Topology.Link;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The channel dependency graph (§5.3.6): which links a frame may wait for while it holds credit of
 * another. A turn that changes lanes is left out, since lanes only rise and so close no circle.
 */
final class ChannelDependencies {
    private final Tables tables;
    private final Topology topology;

    /** By node and ingress port, the ports by which such frames leave. */
    private final BitSet[][] turns;

    private final IdentityHashMap<Choice, Ports> portsByChoice = new IdentityHashMap<>();

    /** A choice's ports as sets. */
    record Ports(BitSet cheapest, BitSet detours) {}

    ChannelDependencies(Tables tables) {
        this.tables = tables;
        topology = tables.topology();
        turns = new BitSet[topology.nodeCount()][];
        for (int node = 0; node < turns.length; node++) {
            turns[node] = new BitSet[topology.portCount(node)];
            Arrays.setAll(turns[node], _ -> new BitSet());
        }
    }

    Ports portsOf(Choice choice) {
        return portsByChoice.computeIfAbsent(choice, ChannelDependencies::split);
    }

    /** Notes frames that come in by a port, and go on by these. */
    void add(int node, int ingress, Ports egress, boolean mayDetour) {
        BitSet onward = turns[node][ingress];
        onward.or(egress.cheapest);
        if (mayDetour && !egress.detours.isEmpty()) {
            boolean turnsBack = onward.get(ingress);
            onward.or(egress.detours);
            onward.set(ingress, turnsBack); // A detour never leads straight back.
        }
    }

    /** Links of which each waits for the next, and the last for the first; or an empty list. */
    List<Link> findCycle() {
        Map<Link, Boolean> isOnPath = new HashMap<>();
        for (int node = 0; node < turns.length; node++) {
            for (int port : topology.linkedPorts(node).toArray()) {
                List<Link> cycle = cycleFrom(topology.link(node, port), isOnPath);
                if (!cycle.isEmpty()) {
                    return cycle;
                }
            }
        }
        return List.of();
    }

    private record Visit(Link link, BitSet portsLeft) {}

    private List<Link> cycleFrom(Link start, Map<Link, Boolean> isOnPath) {
        Deque<Visit> path = new ArrayDeque<>();
        if (isOnPath.putIfAbsent(start, true) == null) {
            path.addLast(new Visit(start, sameLanePorts(start)));
        }
        while (!path.isEmpty()) {
            Visit last = path.getLast();
            int port = last.portsLeft.nextSetBit(0);
            if (port < 0) {
                isOnPath.put(path.removeLast().link, false);
                continue;
            }
            last.portsLeft.clear(port);
            Link next = topology.link(last.link.peer(), port);
            Boolean wasOnPath = isOnPath.putIfAbsent(next, true);
            if (wasOnPath == null) {
                path.addLast(new Visit(next, sameLanePorts(next)));
            } else if (wasOnPath) {
                List<Link> links = new ArrayList<>(path.stream().map(Visit::link).toList());
                return List.copyOf(links.subList(links.indexOf(next), links.size()));
            }
        }
        return List.of();
    }

    private BitSet sameLanePorts(Link after) {
        int node = after.peer();
        var ports = new BitSet();
        topology.linkedPorts(node).forEach(ports::set);
        ports.and(turns[node][after.peerPort()]);
        BitSet up = tables.upPorts(node);
        if (up.get(after.peerPort())) {
            ports.andNot(up);
        }
        return ports;
    }

    private static Ports split(Choice choice) {
        var ports = new Ports(new BitSet(), new BitSet());
        for (int i = 0; i < choice.count(); i++) {
            (choice.isDetour(i) ? ports.detours : ports.cheapest).set(choice.port(i));
        }
        return ports;
    }
}
