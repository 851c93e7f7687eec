package io.ubswitch.daemon.control;

import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The requests of the control protocol. Each is one line, {@code {"version":1,"command":"config
 * rollback","to":7}}, and is answered by one, {@code {"result":{...}}} or {@code
 * {"error":"...","status":"...","syndrome":"...","code":"..."}}.
 */
public enum Request {
    PORT_LIST("port list"),
    ROUTE_LIST("route list"),
    FAULT_LIST("fault list"),
    COMMIT("commit", "edits", "dry_run", "confirm_within", "comment"),
    CONFIG_SHOW("config show", "routes"),
    CONFIG_APPLY(
            "config apply", "settings", "routes", "file", "dry_run", "confirm_within", "comment"),
    CONFIG_RELOAD("config reload", "dry_run", "confirm_within", "comment"),
    CONFIG_ROLLBACK("config rollback", "to", "dry_run", "confirm_within", "comment"),
    CONFIG_CONFIRM("config confirm"),
    CONFIG_DIFF("config diff", "settings", "routes"),
    CONFIG_COMPARE("config compare", "from", "to"),
    CONFIG_HISTORY("config history"),
    FABRIC_EXCHANGE("fabric exchange", "queue", "frames", "wait_ms"),
    STATS("stats"),
    PING("ping", "to", "size", "vl", "lbf"),
    TRACEROUTE(
            "traceroute",
            "to",
            "from",
            "in",
            "rt",
            "vl",
            "sl",
            "lbf",
            "sport",
            "dport",
            "npi",
            "dscp"),
    TRACE(
            "trace", "frame", "to", "from", "in", "rt", "vl", "sl", "lbf", "sport", "dport", "npi",
            "dscp"),
    TRACE_LIVE("trace live", "ports", "from", "to", "vls", "count", "duration_ms"),
    CAPTURE(
            "capture",
            "ports",
            "directions",
            "from",
            "to",
            "host",
            "vls",
            "count",
            "duration_ms",
            "snap"),
    WATCH_READ("watch read", "stop"),
    DROPS("drops", "ports", "reasons", "count"),
    REPLIES("replies", "position", "wait_ms");

    private static final int VERSION = 1;

    private final String command;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> argumentKeys;

    Request(String command, String... argumentKeys) {
        this.command = command;
        this.argumentKeys = List.of(argumentKeys);
    }

    /** Whether a lost answer leaves it open what the daemon now runs. */
    boolean mayChangeAnything() {
        return switch (this) {
            case COMMIT,
                    CONFIG_APPLY,
                    CONFIG_RELOAD,
                    CONFIG_ROLLBACK,
                    CONFIG_CONFIRM,
                    FABRIC_EXCHANGE ->
                    true;
            default -> false;
        };
    }

    /** Whether its work may follow the size of a whole config, and not that of its line. */
    boolean mayTakeLong() {
        return switch (this) {
            case CONFIG_APPLY, CONFIG_RELOAD, CONFIG_ROLLBACK, CONFIG_DIFF, CONFIG_COMPARE -> true;
            default -> false;
        };
    }

    Map<String, Object> toJson(Map<String, Object> arguments) {
        Map<String, Object> line = Json.object("version", VERSION, "command", command);
        line.putAll(arguments);
        return line;
    }

    /** An unknown key is refused: ignoring a newer client's option could do what it forbids. */
    static Request of(JsonObject line) throws CommandException {
        if (line.has("version") && line.number("version") != VERSION) {
            throw new CommandException(
                    Syndrome.COMMAND_VERSION_MISMATCH,
                    "this daemon speaks version %d of the control protocol, not %d; use the ubswitch that came with it"
                            .formatted(VERSION, line.number("version")));
        }
        Request request = named(line.text("command"));
        for (String key : line.members().keySet()) {
            if (!key.equals("version")
                    && !key.equals("command")
                    && !request.argumentKeys.contains(key)) {
                throw new CommandException(
                        Syndrome.COMMAND_UNKNOWN,
                        "'"
                                + request.command
                                + "' takes no "
                                + Values.quote(key)
                                + "; leave it out");
            }
        }
        return request;
    }

    private static Request named(String command) throws CommandException {
        for (Request request : values()) {
            if (request.command.equals(command)) {
                return request;
            }
        }
        List<String> known = Arrays.stream(values()).map(request -> request.command).toList();
        throw new CommandException(
                Syndrome.COMMAND_UNKNOWN,
                Values.quote(command) + " is not a command; use " + String.join(", ", known));
    }
}
