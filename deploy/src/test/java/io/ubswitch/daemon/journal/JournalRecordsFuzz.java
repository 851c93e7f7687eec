package io.ubswitch.daemon.journal;

import static io.ubswitch.deploy.fuzz.Inputs.joined;
import static io.ubswitch.deploy.fuzz.Inputs.pieces;
import static io.ubswitch.deploy.fuzz.Inputs.texts;
import static io.ubswitch.deploy.fuzz.Invariants.check;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigItems;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.commit.Resumption;
import io.ubswitch.daemon.commit.Startup;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.deploy.fuzz.ConfigFuzz;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The journal's records, as if their checksum were right, and a start from them. Replay may throw
 * any {@link RuntimeException}, which the journal reports as damage; the start only a {@link
 * CommandException}. A snapshot of what was accepted replays to the same routes, whose ports exist.
 */
public final class JournalRecordsFuzz implements FuzzTarget {
    private final Path nowhere;
    private final Startup startup;

    public JournalRecordsFuzz(Path scratch) throws ConfigException {
        nowhere = scratch;
        startup = new Startup(ConfigFuzz.sample(), Optional.empty(), List.of());
    }

    /** The sample config, and a commit on trial whose time is up. */
    static List<byte[]> records() throws ConfigException {
        List<byte[]> records =
                new ArrayList<>(
                        texts(
                                """
                                {"type":"commit","commit":1,"time":"2026-03-01T12:00:00Z","user":"root","action":"start","comment":"","changes":1,"diff":["+ a"]}\
                                """));
        var contents = new Contents();
        contents.file.apply(ConfigItems.of(ConfigFuzz.sample()));
        contents.running.apply(contents.file);
        records.addAll(contents.snapshot());
        records.addAll(
                texts(
                        """
                        {"type":"confirm","user":"root"}
                        {"type":"commit","commit":2,"time":"2026-03-01T12:01:00Z","user":"root","action":"edit","comment":"","changes":1,"diff":[]}
                        {"type":"routes","of":"undo","to":["10.0.0.0/8"],"entries":[]}
                        {"type":"routes","of":"running","to":["10.0.0.0/8"],"entries":[{"via":["raw"],"cost":1}]}
                        {"type":"trial","last_good":1,"deadline":"2026-03-01T12:02:00Z","length_ms":60000}
                        """
                                .split("\n")));
        return records;
    }

    @Override
    public List<byte[]> seeds() throws ConfigException {
        return List.of(joined(records()));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Contents contents;
        try {
            contents = replay(pieces(input));
        } catch (RuntimeException _) {
            return false;
        }
        contents.history.trim();
        checkEqual(
                contents.running.routes(),
                replay(contents.snapshot()).running.routes(),
                "a snapshot keeps the routes");
        try (Journal journal = Journal.open(nowhere)) {
            journal.file().apply(contents.file);
            journal.running().apply(contents.running);
            contents.history
                    .entries()
                    .forEach(entry -> journal.history().add(entry.commit(), entry.undo()));
            contents.history.trial().ifPresent(journal.history()::begin);
            SwitchConfig config = new Resumption(journal, startup).config();
            config.routes()
                    .forEach(
                            route ->
                                    check(
                                            config.portNames().containsAll(route.via()),
                                            "a route's ports exist"));
            return true;
        } catch (CommandException _) {
            return false;
        }
    }

    private static Contents replay(List<byte[]> records) {
        var contents = new Contents();
        records.forEach(record -> contents.replay(Json.parse(record)));
        return contents;
    }

    @Override
    public int quickCases() {
        return 20;
    }
}
