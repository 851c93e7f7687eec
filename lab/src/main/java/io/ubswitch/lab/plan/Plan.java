package io.ubswitch.lab.plan;

import java.util.List;

/**
 * A lab that has been checked. Nodes, links and tasks name each other by their places in these
 * lists.
 *
 * @param name the file, folder or generator that it came from
 * @param routes empty if a routing engine makes them
 * @param events in the order of their times
 * @param ignored what its files say that has no meaning here
 */
public record Plan(
        String name,
        List<Node> nodes,
        List<Cable> cables,
        List<GivenRoute> routes,
        Settings settings,
        List<LinkEvent> events,
        List<PacketFault> faults,
        List<Task> tasks,
        List<String> ignored) {

    /** The node's address. It fits the 16-bit header of loads and stores. */
    public static int cnaOf(int node) {
        return node + 1;
    }

    public String nameOf(int node) {
        return nodes.get(node).name();
    }

    /** As in {@code leaf0:3}. */
    public String nameOf(Port port) {
        return nameOf(port.node()) + ":" + port.number();
    }
}
