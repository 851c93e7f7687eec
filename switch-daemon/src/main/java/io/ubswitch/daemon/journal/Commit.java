package io.ubswitch.daemon.journal;

import io.ubswitch.config.ConfigDiff;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/**
 * One change of the running config, as history tells it.
 *
 * @param user who asked for it
 * @param action what made it: "edit", "apply", "rollback to 3"
 * @param comment empty if none was given
 * @param changes how many items it changed
 * @param diff a line for each of the first of those
 */
public record Commit(
        long number,
        Instant time,
        String user,
        String action,
        String comment,
        int changes,
        List<String> diff) {
    private static final int MAX_LINES = 20;
    private static final int MAX_LINE_LENGTH = 400;

    /** Keeps the start of the diff, since history can work out the rest. */
    public static Commit of(
            long number, String user, String action, String comment, ConfigDiff diff) {
        return new Commit(
                number,
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                user,
                action,
                comment,
                diff.size(),
                diff.lines(MAX_LINES).map(Commit::shortened).toList());
    }

    private static String shortened(String line) {
        return line.codePointCount(0, line.length()) <= MAX_LINE_LENGTH
                ? line
                : line.substring(0, line.offsetByCodePoints(0, MAX_LINE_LENGTH)) + "...";
    }

    /** As the journal and the control socket give it. */
    public Map<String, Object> toJson() {
        return Json.object(
                "commit", number,
                "time", time.toString(),
                "user", user,
                "action", action,
                "comment", comment,
                "changes", changes,
                "diff", diff);
    }

    static Commit fromJson(JsonObject json) {
        return new Commit(
                json.number("commit"),
                json.time("time"),
                json.text("user"),
                json.text("action"),
                json.text("comment"),
                json.number("changes", 0, Integer.MAX_VALUE),
                json.texts("diff"));
    }
}
