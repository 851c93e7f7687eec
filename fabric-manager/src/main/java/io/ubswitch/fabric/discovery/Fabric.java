package io.ubswitch.fabric.discovery;

import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.management.message.Claim;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.PortInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Predicate;

/** What a survey found: nodes in the order of their GUIDs, so that it reads alike from anywhere. */
public final class Fabric {
    /** How a link looks from its two ends. */
    public enum Condition {
        UP,
        DRAINING,
        QUIET,
        /** Only one end tells of it: the other is not being talked to, or disagrees. */
        UNCONFIRMED
    }

    /** A link, named from an end that answers. */
    public record Cable(Node node, int port, Node peer, int peerPort, Condition condition) {}

    private final SortedMap<Guid, Node> nodes;
    private final List<Cable> cables = new ArrayList<>();

    Fabric(SortedMap<Guid, Node> nodes) {
        this.nodes = nodes;
        for (Node node : answering()) {
            for (PortInfo port : node.ports()) {
                Node peer = nodes.get(Guid.of(port.peer()));
                if (peer != null && !peer.equals(node)) {
                    add(node, port, peer);
                }
            }
        }
    }

    public List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    public List<Node> answering() {
        return nodes.values().stream().filter(Node::answers).toList();
    }

    /** The claims in force on switches. A host's says nothing: it may have come from elsewhere. */
    public List<Claim> claims() {
        return answering().stream()
                .filter(Node::isSwitch)
                .map(node -> node.description().claim())
                .filter(Claim::isLive)
                .toList();
    }

    /** The nodes that answer, but that the manager at work has not admitted. */
    public List<Node> strangers() {
        return claims().isEmpty()
                ? List.of()
                : answering().stream()
                        .filter(node -> !node.description().claim().isLive())
                        .toList();
    }

    /** Each link once, from a switch if it has one. */
    public List<Cable> cables() {
        return List.copyOf(cables);
    }

    /** These nodes, numbered in the order given, and the chosen ones of the links among them. */
    public Topology topologyOf(List<Node> members, Predicate<Cable> isUsed) {
        Topology.Builder topology = Topology.builder();
        Map<Node, Integer> numbers = new HashMap<>();
        for (Node node : members) {
            numbers.put(node, topology.add(node.name(), node.isSwitch() ? Role.SWITCH : Role.HOST));
        }
        for (Cable cable : cables) {
            Integer one = numbers.get(cable.node);
            Integer other = numbers.get(cable.peer);
            if (one != null
                    && other != null
                    && cable.condition != Condition.UNCONFIRMED
                    && isUsed.test(cable)) {
                topology.link(one, cable.port, other, cable.peerPort);
            }
        }
        return topology.build();
    }

    private void add(Node node, PortInfo near, Node peer) {
        PortInfo far = peer.port(near.peer().portIndex());
        Condition condition;
        if (!peer.answers() || !far.peer().equals(node.guid().onPort(near.number()))) {
            condition = near.isQuiet() ? Condition.QUIET : Condition.UNCONFIRMED;
        } else if (comesFirst(peer, node)) {
            return;
        } else if (near.isBoundary() && far.isBoundary()) {
            condition = Condition.UNCONFIRMED;
        } else if (near.isDraining() || far.isDraining()) {
            condition = Condition.DRAINING;
        } else {
            condition = near.isQuiet() || far.isQuiet() ? Condition.QUIET : Condition.UP;
        }
        cables.add(new Cable(node, near.number(), peer, far.number(), condition));
    }

    private static boolean comesFirst(Node one, Node other) {
        return one.isSwitch() != other.isSwitch()
                ? one.isSwitch()
                : one.guid().compareTo(other.guid()) < 0;
    }
}
