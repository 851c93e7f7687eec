package io.ubswitch.daemon.journal;

import io.ubswitch.config.ConfigItems;
import io.ubswitch.config.Sections;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.json.RouteGroups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a journal holds, in memory, and the records of format 1 that say so (docs/commits.md). */
final class Contents {
    private static final String FILE = "file";
    private static final String RUNNING = "running";
    private static final String BOTH = "both";
    private static final String UNDO = "undo";

    final ConfigItems file = ConfigItems.empty();
    final ConfigItems running = ConfigItems.empty();
    final History history = new History();

    void apply(Update update) {
        file.apply(update.fileChanges());
        running.apply(update.changes());
        history.add(update.commit(), update.undo());
        update.trial().ifPresent(history::begin);
        history.trim();
    }

    void replay(JsonObject record) {
        switch (record.text("type")) {
            case "commit" -> history.add(nextCommit(record), ConfigItems.empty());
            case "trial" -> history.begin(trial(record));
            case "confirm" -> history.confirm(record.text("user"));
            case "section" -> {
                String name = record.has("port") ? record.text("port") : Sections.SWITCH;
                JsonObject keys = record.object("keys");
                require(
                        !keys.has("ports") || keys.members().get("ports") instanceof List,
                        "the ports' order is no list");
                var sections = Map.of(name, keys.members());
                replay(record.text("of"), new ConfigItems(sections, Map.of()));
            }
            case "routes" ->
                    replay(record.text("of"), new ConfigItems(Map.of(), RouteGroups.read(record)));
            default -> throw new Json.MalformedException("a record is of an unknown type");
        }
    }

    private Commit nextCommit(JsonObject record) {
        Commit commit = Commit.fromJson(record);
        boolean isFirst = history.latest() == 0;
        require(
                commit.number() > 0
                        && commit.number() < Long.MAX_VALUE
                        && (isFirst || commit.number() == history.latest() + 1),
                "a commit is out of order");
        return commit;
    }

    private Trial trial(JsonObject record) {
        var trial =
                new Trial(
                        record.number("last_good"),
                        record.time("deadline"),
                        Duration.ofMillis(record.number("length_ms")));
        require(
                trial.lastGood() <= history.latest() && trial.length().isPositive(),
                "a trial does not fit history");
        return trial;
    }

    /** The checksum only shows that a record is as it was written, not that it makes sense. */
    private static void require(boolean holds, String fault) {
        if (!holds) {
            throw new Json.MalformedException(fault);
        }
    }

    private void replay(String layer, ConfigItems items) {
        switch (layer) {
            case FILE -> file.apply(items);
            case RUNNING -> running.apply(items);
            case UNDO -> history.addUndo(items);
            case BOTH -> {
                file.apply(items);
                running.apply(items);
            }
            default -> throw new Json.MalformedException("a record is of an unknown layer");
        }
    }

    /** The file, then wherever the running config departs from it, then history. */
    List<byte[]> snapshot() {
        List<byte[]> records = records(BOTH, file);
        records.addAll(records(RUNNING, file.changesTo(running)));
        for (History.Entry entry : history.entries()) {
            records.add(record("commit", entry.commit().toJson()));
            records.addAll(records(UNDO, entry.undo()));
            if (!entry.confirmedBy().isEmpty()) {
                records.add(confirmation(entry.confirmedBy()));
            }
        }
        history.trial().ifPresent(trial -> records.add(record(trial)));
        return records;
    }

    static List<byte[]> records(Update update) {
        List<byte[]> records = new ArrayList<>();
        records.add(record("commit", update.commit().toJson()));
        records.addAll(records(UNDO, update.undo()));
        records.addAll(records(RUNNING, update.changes()));
        records.addAll(fileRecords(update.fileChanges()));
        update.trial().ifPresent(trial -> records.add(record(trial)));
        return records;
    }

    static List<byte[]> fileRecords(ConfigItems changes) {
        return records(FILE, changes);
    }

    static byte[] confirmation(String user) {
        return record("confirm", Map.of("user", user));
    }

    private static List<byte[]> records(String layer, ConfigItems items) {
        List<byte[]> records = new ArrayList<>();
        items.sections()
                .forEach(
                        (name, keys) -> {
                            Map<String, Object> members = Json.object("of", layer);
                            if (!name.equals(Sections.SWITCH)) {
                                members.put("port", name);
                            }
                            members.put("keys", keys);
                            records.add(record("section", members));
                        });
        for (Map<String, Object> group : RouteGroups.write(items.routes())) {
            Map<String, Object> members = Json.object("of", layer);
            members.putAll(group);
            records.add(record("routes", members));
        }
        return records;
    }

    private static byte[] record(Trial trial) {
        return record(
                "trial",
                Json.object(
                        "last_good", trial.lastGood(),
                        "deadline", trial.deadline().toString(),
                        "length_ms", trial.length().toMillis()));
    }

    private static byte[] record(String type, Map<String, Object> members) {
        Map<String, Object> json = Json.object("type", type);
        json.putAll(members);
        return Json.toBytes(json);
    }
}
