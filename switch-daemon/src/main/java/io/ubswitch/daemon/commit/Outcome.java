package io.ubswitch.daemon.commit;

import io.ubswitch.config.ConfigDiff;
import io.ubswitch.daemon.json.Json;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What came of a request for a change.
 *
 * @param commit empty for a dry run, or if there was nothing to change
 * @param secondsToConfirm present while commits wait for confirmation
 */
record Outcome(
        OptionalLong commit, ConfigDiff diff, List<String> notes, OptionalLong secondsToConfirm) {
    /** A commit's reply stays small, since history can give the rest. */
    private static final int MAX_LINES = 1000;

    static Outcome unmade(ConfigDiff diff, List<String> notes) {
        return new Outcome(OptionalLong.empty(), diff, notes, OptionalLong.empty());
    }

    Map<String, Object> toJson() {
        Map<String, Object> json = Json.object();
        commit.ifPresent(number -> json.put("commit", number));
        json.put("changes", diff.size());
        Iterable<String> lines =
                () -> diff.lines(commit.isPresent() ? MAX_LINES : Long.MAX_VALUE).iterator();
        json.put("diff", lines);
        json.put("notes", notes);
        secondsToConfirm.ifPresent(seconds -> json.put("confirm_within_s", seconds));
        return json;
    }
}
