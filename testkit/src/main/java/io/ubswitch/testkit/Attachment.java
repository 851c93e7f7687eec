package io.ubswitch.testkit;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import java.util.List;

/** An endpoint on its cables. */
record Attachment(Context context, NetworkSettings network, List<Cable> cables, Mischief mischief) {
    private static final int CNA_BITS = 24;

    boolean isGone() {
        return cables.getFirst().plug.isPulled();
    }

    boolean hasAddress(int cna) {
        return network.cna() == cna || network.portCnas().contains(cna);
    }

    /** Adds the ways to all its addresses. */
    RouteTable addRoutes(RouteTable routes) {
        RouteTable result = with(routes, network.cna(), cables);
        for (int port = 0; port < cables.size(); port++) {
            int portCna = network.portCnas().get(port);
            if (portCna != NetworkSettings.NO_PORT_CNA) {
                result = with(result, portCna, List.of(cables.get(port)));
            }
        }
        return result;
    }

    private RouteTable with(RouteTable routes, int cna, List<Cable> ways) {
        var paths =
                new Paths(
                        ways.stream()
                                .map(way -> new Paths.Path(way.plug.switchPort, 1, 1))
                                .toList());
        IpPlan ip = network.ipPlan();
        return routes.with(Prefix.cna(cna, CNA_BITS), paths)
                .with(Prefix.ipv4(ip.ipv4Network() | cna, Integer.SIZE), paths)
                .with(
                        new Prefix(
                                Prefix.Family.IPV6,
                                ip.ipv6High(),
                                ip.ipv6Low() | cna,
                                2 * Long.SIZE),
                        paths);
    }
}
