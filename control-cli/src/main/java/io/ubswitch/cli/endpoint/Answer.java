package io.ubswitch.cli.endpoint;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.util.Map;
import java.util.regex.Pattern;

/** What a live endpoint said: its report, or a member {@code error} that says why there is none. */
record Answer(String name, JsonObject report) {
    private static final Pattern NAME = Pattern.compile("0x[0-9A-F]{6}(-[0-9]+)?");
    private static final String ERROR = "error";

    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    static Answer failed(String name, String reason) {
        return new Answer(name, new JsonObject(Json.object(ERROR, reason)));
    }

    boolean hasFailed() {
        return report.has(ERROR);
    }

    String failure() {
        return report.text(ERROR);
    }

    /** The details stand beside the summary's members. */
    Map<String, Object> toJson() {
        Map<String, Object> json = Json.object("name", name);
        json.putAll(report.members());
        if (json.remove("details") != null) {
            json.putAll(report.object("details").members());
        }
        return json;
    }
}
