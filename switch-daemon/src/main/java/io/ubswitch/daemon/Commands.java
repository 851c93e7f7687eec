package io.ubswitch.daemon;

import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.Destination;
import io.ubswitch.config.FaultKeys;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Medium;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.Route;
import io.ubswitch.daemon.control.ControlServer;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.control.Stats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** What the daemon does for each request on its control socket. */
final class Commands implements ControlServer.Handler {
    private final Commits commits;
    private final Dataplane dataplane;
    private final ProbeCommands probes;

    Commands(Commits commits, Dataplane dataplane, ProbeCommands probes) {
        this.probes = probes;
        this.commits = commits;
        this.dataplane = dataplane;
    }

    @Override
    public Map<String, Object> handle(Request request, JsonObject arguments) throws IOException {
        return switch (request) {
            case PORT_LIST -> Json.object("ports", ports());
            case ROUTE_LIST -> Json.object("routes", ConfigWriter.toTree(commits.routes()));
            case ROUTE_ADD -> addRoute(arguments);
            case ROUTE_DEL -> deleteRoute(arguments);
            case FAULT_LIST -> Json.object("faults", faults());
            case FAULT_SET -> setFaults(arguments);
            case PING -> probes.ping(arguments);
            case TRACEROUTE -> probes.traceroute(arguments);
            case REPLIES -> probes.replies(arguments);
            case CONFIG_SHOW -> ConfigWriter.toTree(commits.running());
            case STATS ->
                    new Stats(dataplane.ports(), dataplane.forwardingAllocatedBytes()).toJson();
        };
    }

    private List<Map<String, Object>> ports() {
        List<PortConfig> configs = commits.ports();
        List<Map<String, Object>> ports = new ArrayList<>();
        for (PortStatus status : dataplane.ports()) {
            Medium medium = configs.get(ports.size()).medium();
            Map<String, Object> port =
                    Json.object(
                            "name", status.name(),
                            "type", status.type().label(),
                            "state", status.state(),
                            "listen", medium.localEnd(),
                            "peer", medium.remoteEnd());
            status.link().ifPresent(link -> port.put("link", link.toJson()));
            ports.add(port);
        }
        return ports;
    }

    private List<Map<String, Object>> faults() {
        List<Map<String, Object>> faulty = new ArrayList<>();
        for (PortConfig port : commits.ports()) {
            if (port.faults().injectsAny()) {
                Map<String, Object> json = Json.object("port", port.name());
                json.putAll(FaultKeys.write(port.faults()));
                faulty.add(json);
            }
        }
        return faulty;
    }

    private Map<String, Object> setFaults(JsonObject arguments) throws IOException {
        commits.setFaults(arguments.text("port"), arguments.textsByName("faults"));
        return Map.of();
    }

    private Map<String, Object> addRoute(JsonObject arguments) throws IOException {
        commits.addRoute(
                Destination.parse(arguments.text("to")),
                arguments.texts("via"),
                number(arguments, "cost", Route::parseCost, Route.DEFAULT_COST),
                number(arguments, "weight", Route::parseWeight, Route.DEFAULT_WEIGHT));
        return Map.of();
    }

    private static int number(
            JsonObject arguments, String key, ToIntFunction<String> parser, int usual) {
        try {
            return arguments.has(key) ? parser.applyAsInt(arguments.text(key)) : usual;
        } catch (InvalidValueException e) {
            throw new InvalidValueException("the " + key + " " + e.getMessage());
        }
    }

    private Map<String, Object> deleteRoute(JsonObject arguments) throws IOException {
        List<String> via = arguments.has("via") ? arguments.texts("via") : List.of();
        if (arguments.has("via") && via.isEmpty()) {
            throw new InvalidValueException(
                    "'via' names no port; name one, or leave it out to delete the whole route");
        }
        commits.deleteRoute(Destination.parse(arguments.text("to")), via);
        return Map.of();
    }
}
