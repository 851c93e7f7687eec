package io.ubswitch.daemon;

import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.Destination;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.Route;
import io.ubswitch.daemon.control.ControlServer;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.control.Stats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the daemon does for each request on its control socket. */
final class Commands implements ControlServer.Handler {
    private final Commits commits;
    private final Dataplane dataplane;

    Commands(Commits commits, Dataplane dataplane) {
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
            case CONFIG_SHOW -> ConfigWriter.toTree(commits.running());
            case STATS ->
                    new Stats(dataplane.ports(), dataplane.forwardingAllocatedBytes()).toJson();
        };
    }

    private List<Map<String, Object>> ports() {
        List<Map<String, Object>> ports = new ArrayList<>();
        for (PortStatus status : dataplane.ports()) {
            PortConfig config = commits.ports().get(ports.size());
            ports.add(
                    Json.object(
                            "name", status.name(),
                            "type", status.type().label(),
                            "state", status.state(),
                            "listen", config.listen().toString(),
                            "peer", config.peer().toString()));
        }
        return ports;
    }

    private Map<String, Object> addRoute(JsonObject arguments) throws IOException {
        commits.addRoute(
                Destination.parse(arguments.text("to")), arguments.texts("via"), cost(arguments));
        return Map.of();
    }

    private static int cost(JsonObject arguments) {
        try {
            return arguments.has("cost")
                    ? Route.parseCost(arguments.text("cost"))
                    : Route.DEFAULT_COST;
        } catch (InvalidValueException e) {
            throw new InvalidValueException("the cost " + e.getMessage());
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
