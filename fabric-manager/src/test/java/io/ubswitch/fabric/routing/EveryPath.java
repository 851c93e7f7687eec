package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.fabric.topology.Topology.Link;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Judges small tables the slow way, by sending a frame along each path between hosts. */
final class EveryPath {
    private record Channel(Link link, int lane) {}

    private final Tables tables;
    private final Topology topology;
    private final Map<Channel, Set<Channel>> waitsFor = new HashMap<>();
    long unreachablePairs;
    int mostLaneSteps;
    int mostHops;

    EveryPath(Tables tables) {
        this.tables = tables;
        topology = tables.topology();
        int[] hosts = topology.nodes().filter(topology::isHost).toArray();
        for (int source : hosts) {
            for (int goal : hosts) {
                if (source != goal && !send(source, goal, null, true, 0)) {
                    unreachablePairs++;
                }
            }
        }
    }

    boolean canDeadlock() {
        Set<Channel> stuck = new HashSet<>(waitsFor.keySet());
        boolean hasShrunk = true;
        while (hasShrunk) {
            hasShrunk =
                    stuck.removeIf(channel -> Collections.disjoint(stuck, waitsFor.get(channel)));
        }
        return !stuck.isEmpty();
    }

    private boolean send(int node, int goal, Channel held, boolean mayDetour, int hops) {
        if (node == goal) {
            mostLaneSteps = Math.max(mostLaneSteps, held.lane);
            mostHops = Math.max(mostHops, hops);
            return true;
        }
        Choice choice = tables.choice(node, goal);
        if (choice.isEmpty() || (held != null && !topology.relays(node))) {
            return false;
        }
        boolean allArrive = true;
        for (int i = 0; i < choice.count(); i++) {
            int port = choice.port(i);
            boolean turnsBack = held != null && held.link.peerPort() == port;
            if (choice.isDetour(i) && (!mayDetour || turnsBack)) {
                continue;
            }
            var up = tables.upPorts(node);
            int lane =
                    held == null
                            ? 0
                            : held.lane + (up.get(port) && up.get(held.link.peerPort()) ? 1 : 0);
            var next = new Channel(topology.link(node, port), lane);
            if (held != null) {
                waitsFor.computeIfAbsent(held, _ -> new HashSet<>()).add(next);
            }
            allArrive &=
                    send(next.link.peer(), goal, next, mayDetour && !choice.isDetour(i), hops + 1);
        }
        return allArrive;
    }
}
