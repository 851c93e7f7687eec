package io.ubswitch.fabric.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Nodes, numbered from 0, and the two-way links between their ports. Immutable. */
public final class Topology {
    /** The peer of a port that has no link. */
    public static final int NONE = -1;

    public static final int MAX_NODES = 32_768;
    public static final int MAX_PORTS = 1_024;

    /** A link, named from one of its ends. */
    public record Link(int node, int port, int peer, int peerPort) {}

    private final String[] names;
    private final Role[] roles;
    private final int[][] peers;
    private final int[][] peerPorts;

    private Topology(Builder builder) {
        names = builder.names.toArray(String[]::new);
        roles = builder.roles.toArray(Role[]::new);
        peers = builder.peers.stream().map(int[]::clone).toArray(int[][]::new);
        peerPorts = builder.peerPorts.stream().map(int[]::clone).toArray(int[][]::new);
    }

    public static Builder builder() {
        return new Builder();
    }

    public int nodeCount() {
        return names.length;
    }

    public IntStream nodes() {
        return IntStream.range(0, names.length);
    }

    public String name(int node) {
        return names[node];
    }

    public Role role(int node) {
        return roles[node];
    }

    public boolean relays(int node) {
        return roles[node] != Role.HOST;
    }

    public boolean isHost(int node) {
        return roles[node] != Role.SWITCH;
    }

    /** One more than the node's highest port that has a link. */
    public int portCount(int node) {
        return peers[node].length;
    }

    /** The node at the other end of a port, or {@link #NONE}. */
    public int peer(int node, int port) {
        return port < peers[node].length ? peers[node][port] : NONE;
    }

    /** The peer's own number for the link on this port. */
    public int peerPort(int node, int port) {
        return peerPorts[node][port];
    }

    public IntStream linkedPorts(int node) {
        return IntStream.range(0, portCount(node)).filter(port -> peers[node][port] != NONE);
    }

    /** The peer of each linked port. */
    public IntStream neighbours(int node) {
        return Arrays.stream(peers[node]).filter(peer -> peer != NONE);
    }

    public Link link(int node, int port) {
        return new Link(node, port, peers[node][port], peerPorts[node][port]);
    }

    /** Each link once, from its lower node. */
    public List<Link> links() {
        return nodes().boxed()
                .flatMap(node -> linkedPorts(node).mapToObj(port -> link(node, port)))
                .filter(link -> link.node < link.peer)
                .toList();
    }

    /** The same nodes and port numbers, less this link. */
    public Topology without(Link removed) {
        var rest = new Builder();
        nodes().forEach(node -> rest.add(names[node], roles[node]));
        for (Link link : links()) {
            if (!link.equals(removed) && !link(link.peer, link.peerPort).equals(removed)) {
                rest.link(link.node, link.port, link.peer, link.peerPort);
            }
        }
        return rest.build();
    }

    /** What it refuses is an {@link IllegalArgumentException} with a message for the user. */
    public static final class Builder {
        private final List<String> names = new ArrayList<>();
        private final List<Role> roles = new ArrayList<>();
        private final List<int[]> peers = new ArrayList<>();
        private final List<int[]> peerPorts = new ArrayList<>();

        private Builder() {}

        /** Returns the new node's number. */
        public int add(String name, Role role) {
            if (names.size() == MAX_NODES) {
                throw new IllegalArgumentException("a fabric has at most " + MAX_NODES + " nodes");
            }
            names.add(name);
            roles.add(role);
            peers.add(new int[0]);
            peerPorts.add(new int[0]);
            return names.size() - 1;
        }

        /** The port after the highest that the node has used. */
        public int nextPort(int node) {
            return peers.get(node).length;
        }

        public Builder link(int node, int peer) {
            return link(node, nextPort(node), peer, nextPort(peer));
        }

        public Builder link(int node, int port, int peer, int peerPort) {
            if (node == peer) {
                throw new IllegalArgumentException(names.get(node) + " is linked to itself");
            }
            requireFree(node, port);
            requireFree(peer, peerPort);
            plug(node, port, peer, peerPort);
            plug(peer, peerPort, node, port);
            return this;
        }

        public Topology build() {
            return new Topology(this);
        }

        private void requireFree(int node, int port) {
            if (port < 0 || port >= MAX_PORTS) {
                throw new IllegalArgumentException(
                        "%s cannot have a port %d; ports go from 0 to %d"
                                .formatted(names.get(node), port, MAX_PORTS - 1));
            }
            if (port < peers.get(node).length && peers.get(node)[port] != NONE) {
                throw new IllegalArgumentException(
                        "port %d of %s has a link already".formatted(port, names.get(node)));
            }
        }

        private void plug(int node, int port, int peer, int peerPort) {
            peers.set(node, with(peers.get(node), port, peer));
            peerPorts.set(node, with(peerPorts.get(node), port, peerPort));
        }

        private static int[] with(int[] values, int index, int value) {
            int[] result = index < values.length ? values : Arrays.copyOf(values, index + 1);
            Arrays.fill(result, values.length, result.length, NONE);
            result[index] = value;
            return result;
        }
    }
}
