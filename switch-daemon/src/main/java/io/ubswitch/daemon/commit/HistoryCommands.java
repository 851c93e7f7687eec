package io.ubswitch.daemon.commit;

import io.ubswitch.config.ConfigDiff;
import io.ubswitch.config.ConfigItems;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.Commands;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.journal.History;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.journal.Trial;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The requests that read history. */
final class HistoryCommands {
    private final Commits commits;

    HistoryCommands(Commits commits) {
        this.commits = commits;
    }

    void addTo(Commands commands) {
        commands.on(Request.CONFIG_HISTORY, _ -> Map.of("commits", commits.read(this::list)));
        commands.on(Request.CONFIG_COMPARE, this::compare);
    }

    /** Newest first. */
    private List<Map<String, Object>> list(Journal journal) {
        History history = journal.history();
        long lastGood = history.trial().map(Trial::lastGood).orElse(history.latest());
        List<Map<String, Object>> list = new ArrayList<>();
        for (History.Entry entry : history.entries().reversed()) {
            Map<String, Object> json = entry.commit().toJson();
            if (!entry.confirmedBy().isEmpty()) {
                json.put("confirmed_by", entry.confirmedBy());
            }
            if (entry.commit().number() > lastGood) {
                json.put("confirm_within_s", commits.secondsToConfirm().orElse(0));
            }
            list.add(json);
        }
        return list;
    }

    private Map<String, Object> compare(JsonObject arguments) throws IOException {
        long to = arguments.number("to");
        ConfigDiff diff =
                commits.read(
                        journal ->
                                between(
                                        journal,
                                        arguments.has("from")
                                                ? arguments.number("from")
                                                : before(journal.history(), to),
                                        to));
        return Outcome.unmade(diff, List.of()).toJson();
    }

    private static long before(History history, long number) throws CommandException {
        history.require(number);
        if (number == history.oldest()) {
            throw new CommandException(
                    Syndrome.COMMIT_UNKNOWN,
                    "commit %d is the oldest in history, so there is none before it to compare it with"
                            .formatted(number));
        }
        return number - 1;
    }

    private static ConfigDiff between(Journal journal, long from, long to) throws CommandException {
        History history = journal.history();
        ConfigItems touched = history.changesBackTo(Math.min(from, to));
        ConfigItems before = journal.running().valuesOf(touched);
        before.add(history.changesBackTo(from));
        ConfigItems after = journal.running().valuesOf(touched);
        after.add(history.changesBackTo(to));
        return new ConfigDiff(before, after.differingFrom(before));
    }
}
