package io.ubswitch.daemon.journal;

import io.ubswitch.config.ConfigItems;
import io.ubswitch.daemon.json.Json;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The running config, the config file as it was last read, and history, in memory and on disk. The
 * caller holds the state directory's lock, and one thread uses a journal at a time. A method that
 * throws has changed nothing in memory; one that returns has made its change durable, unless it
 * says otherwise.
 */
public final class Journal implements Closeable {
    private final Contents contents = new Contents();
    private final Store store;

    private Journal(Path directory) {
        store = new Store(directory, contents::snapshot);
    }

    /** Does the slow part of a first {@link #open}, so that a start can do it on another core. */
    public static void loadClasses() {
        Generation.loadClasses();
        Json.parse(Json.toBytes(Json.object()));
    }

    /** Reads the journal if there is one, and writes nothing. */
    public static Journal open(Path stateDir) throws IOException {
        var journal = new Journal(stateDir.resolve("journal"));
        journal.store.replay(bytes -> journal.contents.replay(Json.parse(bytes)));
        journal.contents.history.trim();
        return journal;
    }

    /** Live, and only to be read. */
    public ConfigItems running() {
        return contents.running;
    }

    /** Live, and only to be read. */
    public ConfigItems file() {
        return contents.file;
    }

    public History history() {
        return contents.history;
    }

    public void commit(Update update) throws IOException {
        store.append(Contents.records(update));
        contents.apply(update);
        store.compactIfDue();
    }

    /** Takes note of an edit of the file that changes nothing that runs. */
    public void commitFile(ConfigItems changes) throws IOException {
        if (!changes.isEmpty()) {
            store.append(Contents.fileRecords(changes));
            contents.file.apply(changes);
            store.compactIfDue();
        }
    }

    public void confirm(String user) throws IOException {
        store.append(List.of(Contents.confirmation(user)));
        contents.history.confirm(user);
    }

    /** In memory only, until the next write: for a commit that a restart would make again. */
    public void assume(Update update) {
        store.close();
        contents.apply(update);
    }

    /** As {@link #assume}, for {@link #commitFile}. */
    public void assumeFile(ConfigItems changes) {
        store.close();
        contents.file.apply(changes);
    }

    /** Replaces what is stored by a snapshot of the present state. */
    public void checkpoint() throws IOException {
        store.close();
        store.append(List.of());
    }

    @Override
    public void close() {
        store.close();
    }
}
