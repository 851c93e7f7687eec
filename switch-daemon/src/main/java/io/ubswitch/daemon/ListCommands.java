package io.ubswitch.daemon;

import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.FaultKeys;
import io.ubswitch.config.Medium;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.Route;
import io.ubswitch.daemon.commit.Commits;
import io.ubswitch.daemon.control.Commands;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.PortStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The requests that list ports, routes, faults and counters. */
final class ListCommands {
    private final Commits commits;
    private final Dataplane dataplane;

    ListCommands(Commits commits, Dataplane dataplane) {
        this.commits = commits;
        this.dataplane = dataplane;
    }

    void addTo(Commands commands) {
        commands.on(Request.PORT_LIST, _ -> Json.object("ports", ports()));
        commands.on(Request.ROUTE_LIST, _ -> Json.object("routes", routes()));
        commands.on(Request.FAULT_LIST, _ -> Json.object("faults", faults()));
        commands.on(Request.CONFIG_SHOW, this::config);
        commands.on(Request.STATS, _ -> dataplane.stats().toJson());
    }

    /** Converts as it is iterated, since a table may be large. */
    private Iterable<Map<String, Object>> routes() {
        List<Route> statics = commits.routes();
        Set<Route> managed = new HashSet<>(dataplane.managedRoutes());
        if (managed.isEmpty()) {
            return ConfigWriter.toTree(statics);
        }
        return () ->
                Stream.concat(statics.stream(), managed.stream())
                        .sorted(Comparator.comparing(Route::to).thenComparingInt(Route::cost))
                        .map(route -> toJson(route, managed.contains(route)))
                        .iterator();
    }

    private static Map<String, Object> toJson(Route route, boolean isManaged) {
        Map<String, Object> json = ConfigWriter.toTree(List.of(route)).iterator().next();
        if (isManaged) {
            json.put("origin", "manager");
        }
        return json;
    }

    private Map<String, Object> config(JsonObject arguments) {
        boolean hasRoutes = !arguments.has("routes") || arguments.flag("routes");
        return ConfigWriter.toTree(hasRoutes ? commits.running() : commits.settings());
    }

    /** A port that a commit is adding or removing just now is left out. */
    private List<Map<String, Object>> ports() {
        Map<String, PortStatus> statuses = new HashMap<>();
        dataplane.ports().forEach(status -> statuses.put(status.name(), status));
        List<Map<String, Object>> ports = new ArrayList<>();
        for (PortConfig config : commits.settings().ports()) {
            PortStatus status = statuses.get(config.name());
            if (status != null) {
                ports.add(port(status, config));
            }
        }
        return ports;
    }

    private Map<String, Object> port(PortStatus status, PortConfig config) {
        Medium medium = config.medium();
        Map<String, Object> port =
                Json.object(
                        "name", status.name(),
                        "type", status.type().label(),
                        "state", status.state(),
                        "admin", config.admin().label(),
                        "drain", dataplane.drainState(config.name()).label(),
                        "listen", medium.localEnd(),
                        "peer", medium.remoteEnd());
        status.link().ifPresent(link -> port.put("link", link.toJson()));
        return port;
    }

    private List<Map<String, Object>> faults() {
        List<Map<String, Object>> faulty = new ArrayList<>();
        for (PortConfig port : commits.settings().ports()) {
            if (port.faults().injectsAny()) {
                Map<String, Object> json = Json.object("port", port.name());
                json.putAll(FaultKeys.write(port.faults()));
                faulty.add(json);
            }
        }
        return faulty;
    }
}
