package io.ubswitch.fabric.files;

import io.ubswitch.config.AdminState;
import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.fabric.files.Wiring.End;
import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The tables that some switches' configs make up. A port that leads to none of these switches is
 * taken to lead to a host, whose address is the lowest that is routed there.
 */
public final class SwitchFiles {
    private final List<SwitchConfig> switches;
    private final Wiring wiring;
    private final Topology.Builder builder = Topology.builder();
    private final Map<Destination, Integer> hostsByAddress = new TreeMap<>();

    private SwitchFiles(List<SwitchConfig> switches) {
        this.switches = switches;
        wiring = new Wiring(switches);
    }

    /**
     * Ports have the numbers of their places in each config.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static Tables tablesOf(List<SwitchConfig> switches) {
        return new SwitchFiles(switches).tables();
    }

    private Tables tables() {
        switches.forEach(config -> builder.add(config.name(), Role.SWITCH));
        for (int node = 0; node < switches.size(); node++) {
            linkPortsOf(node);
        }
        Map<Destination, Integer> nodesByAddress = new TreeMap<>(hostsByAddress);
        for (int node = 0; node < switches.size(); node++) {
            if (switches.get(node).cna().isPresent()) {
                nodesByAddress.put(Destination.cna(switches.get(node).cna().getAsInt()), node);
            }
        }
        var tables = new Tables(builder.build());
        for (int node = 0; node < switches.size(); node++) {
            Map<Destination, List<Route>> routes = Route.byDestination(switches.get(node).routes());
            List<String> portNames = switches.get(node).portNames();
            for (Map.Entry<Destination, Integer> to : nodesByAddress.entrySet()) {
                if (to.getValue() != node) {
                    tables.setChoice(
                            node, to.getValue(), choiceOf(lookUp(routes, to.getKey()), portNames));
                }
            }
        }
        return tables;
    }

    private void linkPortsOf(int node) {
        Map<String, Destination> lowest = new HashMap<>();
        for (Route route : switches.get(node).routes()) {
            if (!route.to().equals(Destination.DEFAULT)) {
                route.via()
                        .forEach(
                                port ->
                                        lowest.merge(
                                                port,
                                                route.to(),
                                                (a, b) -> a.compareTo(b) <= 0 ? a : b));
            }
        }
        for (int port = 0; port < switches.get(node).ports().size(); port++) {
            var end = new End(node, port);
            Optional<End> peer = wiring.peerOf(end);
            Destination address = lowest.get(wiring.config(end).name());
            if (peer.isPresent() && peer.get().node() > node && isUp(end) && isUp(peer.get())) {
                builder.link(node, port, peer.get().node(), peer.get().port());
            } else if (peer.isEmpty() && address != null) {
                int host =
                        hostsByAddress.computeIfAbsent(
                                address, _ -> builder.add(address.toString(), Role.HOST));
                if (isUp(end)) {
                    builder.link(node, port, host, builder.nextPort(host));
                }
            }
        }
    }

    private boolean isUp(End end) {
        return wiring.config(end).admin() == AdminState.UP;
    }

    /** The entries of the longest prefix that covers the address. */
    private static List<Route> lookUp(Map<Destination, List<Route>> routes, Destination address) {
        for (int length = address.prefixLength(); length >= 0; length--) {
            long high = address.high() & mask(length);
            long low = address.low() & mask(length - Long.SIZE);
            List<Route> found = routes.get(new Destination(address.kind(), high, low, length));
            if (found != null) {
                return found;
            }
        }
        return routes.getOrDefault(Destination.DEFAULT, List.of());
    }

    private static long mask(int bits) {
        return bits <= 0 ? 0 : -1L << Math.max(0, Long.SIZE - bits);
    }

    private static Choice choiceOf(List<Route> entries, List<String> portNames) {
        Map<Integer, Integer> costs = new TreeMap<>();
        entries.forEach(
                entry ->
                        entry.via()
                                .forEach(port -> costs.put(portNames.indexOf(port), entry.cost())));
        return Choice.of(costs);
    }
}
