package io.ubswitch.lab.sim;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives switches all the shortest paths to a host's addresses. */
public final class ShortestRoutes {
    private ShortestRoutes() {}

    /**
     * Routes the host's Primary CNA and IP addresses to all its ports, and each Port CNA to its
     * own.
     *
     * @param hasDetours whether a switch may also go by a neighbour that is no nearer
     */
    public static void install(SimHost host, boolean hasDetours) {
        NetworkSettings network = host.settings().network();
        IpPlan plan = network.ipPlan();
        int cna = network.cna();
        install(
                host.ends,
                List.of(
                        Prefix.cna(cna, 24),
                        Prefix.ipv4(plan.ipv4Network() | cna, 32),
                        new Prefix(Prefix.Family.IPV6, plan.ipv6High(), plan.ipv6Low() | cna, 128)),
                hasDetours);
        for (Cable.End end : host.ends) {
            int portCna = network.portCnas().get(end.port);
            if (portCna != NetworkSettings.NO_PORT_CNA) {
                install(List.of(end), List.of(Prefix.cna(portCna, 24)), hasDetours);
            }
        }
    }

    private static void install(List<Cable.End> goals, List<Prefix> prefixes, boolean hasDetours) {
        Map<Device, Integer> hops = new HashMap<>();
        List<SimSwitch> reached = new ArrayList<>();
        goals.forEach(goal -> reach(goal, 1, hops, reached));
        for (int i = 0; i < reached.size(); i++) {
            SimSwitch from = reached.get(i);
            int distance = requireNonNull(hops.get(from));
            from.ends.forEach(end -> reach(end, distance + 1, hops, reached));
            List<Paths.Path> paths = new ArrayList<>();
            for (Cable.End end : from.ends) {
                int rest =
                        goals.contains(end.far())
                                ? 0
                                : hops.getOrDefault(end.far().device, Integer.MAX_VALUE);
                if (rest < distance || (hasDetours && rest == distance)) {
                    paths.add(new Paths.Path(end.port, rest + 1, 1));
                }
            }
            var all = new Paths(paths);
            prefixes.forEach(prefix -> from.route(prefix, all));
        }
    }

    private static void reach(
            Cable.End by, int distance, Map<Device, Integer> hops, List<SimSwitch> reached) {
        if (by.far().device instanceof SimSwitch next && hops.putIfAbsent(next, distance) == null) {
            reached.add(next);
        }
    }
}
