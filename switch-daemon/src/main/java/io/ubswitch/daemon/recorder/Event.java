package io.ubswitch.daemon.recorder;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * One entry of the flight recorder.
 *
 * @param kind a {@link Kind}'s label, or one that a later version added
 * @param message for people
 * @param details for programs
 */
public record Event(Instant time, String kind, String message, Map<String, Object> details) {
    /** What an event is about. */
    public enum Kind {
        DAEMON,
        LINK,
        DROP,
        COMMIT,
        CAPTURE,
        RECORDER;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The details are keys and values in turn. */
    public static Event now(Kind kind, String message, Object... details) {
        return new Event(Instant.now(), kind.label(), message, Json.object(details));
    }

    public static Event fromJson(JsonObject json) {
        Map<String, Object> details = new LinkedHashMap<>(json.members());
        details.remove("time");
        details.remove("kind");
        details.remove("message");
        return new Event(json.time("time"), json.text("kind"), json.text("message"), details);
    }

    public Map<String, Object> toJson() {
        Map<String, Object> json =
                Json.object("time", time.toString(), "kind", kind, "message", message);
        json.putAll(details);
        return json;
    }
}
