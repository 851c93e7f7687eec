package io.ubswitch.daemon.commit;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.Commands;
import io.ubswitch.daemon.JsonObject;
import io.ubswitch.daemon.control.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Requests that each stand for a commit of one edit. */
final class ShortCommands {
    private ShortCommands() {}

    static void addTo(Commands commands, ConfigCommands config) {
        Map<Request, Function<JsonObject, Edit>> edits =
                Map.of(
                        Request.ROUTE_ADD, ShortCommands::addRoute,
                        Request.ROUTE_DEL, ShortCommands::deleteRoute,
                        Request.FAULT_SET, ShortCommands::setFaults);
        edits.forEach(
                (request, edit) ->
                        commands.on(
                                request,
                                (json, caller) ->
                                        config.commit(List.of(edit.apply(json)), json, caller)));
    }

    private static Edit addRoute(JsonObject json) {
        Map<String, String> values = new HashMap<>();
        for (String key : List.of("cost", "weight")) {
            if (json.has(key)) {
                values.put(key, json.text(key));
            }
        }
        return new Edit.AddRoute(json.text("to"), json.texts("via"), values, true);
    }

    private static Edit deleteRoute(JsonObject json) {
        if (json.has("via") && json.texts("via").isEmpty()) {
            throw new InvalidValueException("'via' names no port; name one, or leave it out");
        }
        return new Edit.DeleteRoute(
                json.text("to"), json.has("via") ? json.texts("via") : List.of(), false);
    }

    private static Edit setFaults(JsonObject json) {
        String pairs =
                json.textsByName("faults").entrySet().stream()
                        .map(pair -> pair.getKey() + ":" + pair.getValue())
                        .collect(Collectors.joining(","));
        return new Edit.SetPort(json.text("port"), Map.of("faults", pairs), List.of(), false);
    }
}
