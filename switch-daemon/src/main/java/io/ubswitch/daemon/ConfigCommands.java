package io.ubswitch.daemon;

import io.ubswitch.config.Destination;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Route;
import io.ubswitch.daemon.control.Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** The requests that change the running config. */
final class ConfigCommands {
    private final Commits commits;

    ConfigCommands(Commits commits) {
        this.commits = commits;
    }

    void addTo(Commands commands) {
        commands.on(Request.ROUTE_ADD, this::addRoute);
        commands.on(Request.ROUTE_DEL, this::deleteRoute);
        commands.on(Request.FAULT_SET, this::setFaults);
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
