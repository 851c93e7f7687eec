package io.ubswitch.fabric.routing;

import io.ubswitch.fabric.routing.Findings.Cause;
import io.ubswitch.fabric.routing.Findings.DeadEnd;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.fabric.topology.Topology.Link;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Every path from some sources to one destination at a time. As in a switch, a frame that has taken
 * a detour keeps to the cheapest ports.
 */
final class PathsTo {
    private final Tables tables;
    private final Topology topology;
    private final DownstreamFirst walk;
    private final BitSet[] upPorts;
    private int destination;

    /** The walk lists first the nodes that frames reach without a detour. */
    private int directCount;

    // By node.
    private final boolean[] arrivesByCheapest;
    private final boolean[] arrives;
    private final int[] laneSteps;
    private final boolean[] mostStepsLeadUp;
    private final ChannelDependencies.Ports[] egress;

    PathsTo(Tables tables, DownstreamFirst walk) {
        this.tables = tables;
        this.walk = walk;
        topology = tables.topology();
        upPorts = topology.nodes().mapToObj(tables::upPorts).toArray(BitSet[]::new);
        arrivesByCheapest = new boolean[topology.nodeCount()];
        arrives = new boolean[topology.nodeCount()];
        laneSteps = new int[topology.nodeCount()];
        mostStepsLeadUp = new boolean[topology.nodeCount()];
        egress = new ChannelDependencies.Ports[topology.nodeCount()];
    }

    void follow(int goal, int[] sources) {
        destination = goal;
        walk.towards(goal, sources);
        directCount = walk.count();
        boolean hasDetours = walkDetours();
        Arrays.fill(arrivesByCheapest, false);
        Arrays.fill(laneSteps, 0);
        arrivesByCheapest[goal] = true;
        mostStepsLeadUp[goal] = false;
        for (int i = 0; i < walk.count(); i++) {
            followCheapest(walk.node(i));
        }
        System.arraycopy(arrivesByCheapest, 0, arrives, 0, arrives.length);
        for (int i = 0; hasDetours && i < directCount; i++) {
            int node = walk.node(i);
            arrives[node] &= failingPort(node, true) == Topology.NONE;
        }
    }

    /** Whether every path from this source gets there. */
    boolean arrivesFrom(int source) {
        return arrives[source];
    }

    int laneStepsFrom(int source) {
        return laneSteps[source];
    }

    void addTo(ChannelDependencies dependencies) {
        for (int i = 0; i < walk.count(); i++) {
            egress[walk.node(i)] = dependencies.portsOf(tables.choice(walk.node(i), destination));
        }
        for (int i = 0; i < walk.count(); i++) {
            int node = walk.node(i);
            Choice choice = tables.choice(node, destination);
            for (int index = 0; index < choice.count(); index++) {
                int port = choice.port(index);
                int peer = topology.peer(node, port);
                if (passesOn(peer) && (i < directCount || !choice.isDetour(index))) {
                    boolean mayDetour = i < directCount && !choice.isDetour(index);
                    dependencies.add(peer, topology.peerPort(node, port), egress[peer], mayDetour);
                }
            }
        }
    }

    /** A path on which a frame strands. It is empty if the one that it tried runs in a circle. */
    Optional<DeadEnd> deadEnd(int source, int entry) {
        List<Link> path = new ArrayList<>();
        if (entry != source) {
            path.add(topology.link(source, topology.linkedPorts(source).findAny().orElseThrow()));
        }
        for (int node = entry; path.size() <= topology.nodeCount(); ) {
            int port = failingPort(node, arrivesByCheapest[node]);
            if (port == Topology.NONE || topology.peer(node, port) == Topology.NONE) {
                boolean hasLinks = topology.linkedPorts(node).findAny().isPresent();
                Cause cause = port == Topology.NONE && hasLinks ? Cause.NO_ROUTE : Cause.NO_LINK;
                return Optional.of(new DeadEnd(source, destination, path, cause));
            }
            path.add(topology.link(node, port));
            node = path.getLast().peer();
            if (!topology.relays(node)) {
                return Optional.of(new DeadEnd(source, destination, path, Cause.WRONG_HOST));
            }
        }
        return Optional.empty();
    }

    private boolean walkDetours() {
        boolean hasDetours = false;
        for (int i = 0; i < directCount; i++) {
            int node = walk.node(i);
            Choice choice = tables.choice(node, destination);
            hasDetours |= choice.hasDetours();
            for (int index = 0; choice.hasDetours() && index < choice.count(); index++) {
                int peer = topology.peer(node, choice.port(index));
                if (passesOn(peer)) {
                    walk.addFrom(peer);
                }
            }
        }
        return hasDetours;
    }

    private void followCheapest(int node) {
        Choice choice = tables.choice(node, destination);
        boolean allArrive = !choice.isEmpty();
        int most = 0;
        boolean leadsUp = false;
        for (int index = 0; index < choice.count(); index++) {
            int port = choice.port(index);
            int peer = topology.peer(node, port);
            if (choice.isDetour(index)) {
                continue;
            }
            allArrive &= leadsThere(peer, arrivesByCheapest);
            if (peer != Topology.NONE) {
                boolean stepsAtPeer =
                        mostStepsLeadUp[peer] && upPorts[peer].get(topology.peerPort(node, port));
                int steps = laneSteps[peer] + (stepsAtPeer ? 1 : 0);
                leadsUp = (leadsUp && steps <= most) || (steps >= most && upPorts[node].get(port));
                most = Math.max(most, steps);
            }
        }
        arrivesByCheapest[node] = allArrive;
        laneSteps[node] = most;
        mostStepsLeadUp[node] = leadsUp;
    }

    /** A port of the node's route by which a frame may fail to arrive, if there is one. */
    private int failingPort(int node, boolean mayDetour) {
        Choice choice = tables.choice(node, destination);
        for (int index = 0; index < choice.count(); index++) {
            int peer = topology.peer(node, choice.port(index));
            boolean fails =
                    choice.isDetour(index)
                            ? mayDetour && !leadsThere(peer, arrivesByCheapest)
                            : !leadsThere(peer, mayDetour ? arrives : arrivesByCheapest);
            if (fails) {
                return choice.port(index);
            }
        }
        return Topology.NONE;
    }

    private boolean leadsThere(int peer, boolean[] byNode) {
        return peer == destination || (passesOn(peer) && byNode[peer]);
    }

    private boolean passesOn(int peer) {
        return peer != Topology.NONE && peer != destination && topology.relays(peer);
    }
}
