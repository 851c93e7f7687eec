package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.Route;
import io.ubswitch.forwarding.RouteLayers;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.route.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns a fabric manager's routes into the form in which users write their own. */
final class ManagedRouteList {
    private ManagedRouteList() {}

    /** Those in force, in no order, less any ports that have been removed. */
    static List<Route> of(RouteLayers layers, Switch core) {
        List<Route> routes = new ArrayList<>();
        layers.managedInForce()
                .forEach(
                        (prefix, paths) -> {
                            Map<Integer, List<String>> portsByCost = new TreeMap<>();
                            for (Paths.Path path : paths.toList()) {
                                SwitchPort port = core.port(path.port());
                                if (!port.isVacant()) {
                                    portsByCost
                                            .computeIfAbsent(path.cost(), _ -> new ArrayList<>())
                                            .add(port.name());
                                }
                            }
                            portsByCost.forEach(
                                    (cost, via) ->
                                            routes.add(
                                                    new Route(
                                                            RouteCompiler.destinationOf(prefix),
                                                            via,
                                                            cost)));
                        });
        return routes;
    }
}
