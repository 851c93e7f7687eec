package io.ubswitch.daemon.journal;

import io.ubswitch.config.ConfigMerge;
import io.ubswitch.config.Destination;
import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.FileErrors;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.Route;
import io.ubswitch.config.RouteEdits;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.Json;
import io.ubswitch.daemon.JsonObject;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.status.Syndrome;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The routes and faults as of the last commit, and the config file's routes as of the last start,
 * in memory and on disk. The format is in docs/config.md. The caller holds the state directory's
 * lock, and one thread uses a journal at a time.
 */
public final class Journal implements Closeable {
    /** Commits may add this much to a snapshot, or its own size if that is more. */
    private static final long GROWTH_BYTES = 1 << 20;

    private final Path directory;
    private final Map<Destination, List<Route>> fileRoutes = new TreeMap<>();
    private final Map<Destination, List<Route>> routes = new TreeMap<>();
    private final FaultOverrides faults = new FaultOverrides();
    private long compactAtBytes;

    /** Absent until the first write, and after one that failed: the next write starts afresh. */
    private @Nullable Generation generation;

    private Journal(Path directory) {
        this.directory = directory;
    }

    /** Reads the journal if there is one, and writes nothing. */
    public static Journal open(Path stateDir) throws IOException {
        Journal journal = new Journal(stateDir.resolve("journal"));
        try {
            journal.replay();
            return journal;
        } catch (Head.NewerFormatException e) {
            throw journal.unusable(
                    FileErrors.reason(e), "run the newer ubswitchd that wrote it", e);
        } catch (AccessDeniedException e) {
            throw journal.unusable(
                    "cannot be read: permission denied", "run as the user that owns it", e);
        } catch (IOException e) {
            throw journal.unusable(
                    "is damaged: " + FileErrors.reason(e), "restore it from a backup", e);
        }
    }

    private IOException unusable(String problem, String fix, IOException cause) {
        return new IOException(
                "the journal %s %s. It is left as it is; %s, or move it away to start from the config file alone"
                        .formatted(directory, problem, fix),
                cause);
    }

    private void replay() throws IOException {
        if (Files.notExists(directory.resolve(Head.FILE))) {
            if (Files.exists(directory) && !generationDirectories().isEmpty()) {
                throw new IOException(Head.FILE + " is missing");
            }
            return;
        }
        Head head = Head.read(directory);
        Map<List<String>, List<String>> portSets = new HashMap<>();
        Generation.replay(directory, head, bytes -> apply(Json.parse(bytes), portSets));
    }

    private void apply(JsonObject json, Map<List<String>, List<String>> portSets) {
        if (json.text("type").equals(FaultOverrides.RECORD_TYPE)) {
            faults.apply(FaultOverrides.Entry.decode(json));
            return;
        }
        RouteRecord record = RouteRecord.decode(json, portSets);
        Map<Destination, List<Route>> change = Map.of(record.to(), record.entries());
        if (record.fromFile()) {
            RouteEdits.apply(change, fileRoutes);
        }
        RouteEdits.apply(change, routes);
    }

    /** A live view, in order of destination. */
    public Map<Destination, List<Route>> routes() {
        return Collections.unmodifiableMap(routes);
    }

    /** The file's ports, with the faults that commands have set. */
    public List<PortConfig> ports(SwitchConfig file) {
        return file.ports().stream().map(faults::applyTo).toList();
    }

    /** Merges in what has changed in the config file. The next write stores the result. */
    public ConfigMerge adoptFile(SwitchConfig file) {
        ConfigMerge merge = ConfigMerge.of(fileRoutes, file, routes);
        RouteEdits.apply(merge.fileChanges(), fileRoutes);
        RouteEdits.apply(merge.runningChanges(), routes);
        merge.warnings().addAll(faults.adoptFile(file.ports()));
        closeGeneration();
        return merge;
    }

    /** Replaces what is stored by a snapshot of the present state. */
    public void checkpoint() throws IOException {
        closeGeneration();
        commit(Map.of());
    }

    /** Stores changes, in which an empty list removes its destination. Durable on return. */
    public void commit(Map<Destination, List<Route>> changes) throws IOException {
        List<byte[]> batch = new ArrayList<>();
        changes.forEach((to, entries) -> batch.add(new RouteRecord(false, to, entries).encode()));
        store(batch);
        RouteEdits.apply(changes, routes);
    }

    /** Stores the faults of a port, given as the file has it. Durable on return. */
    public void commit(PortConfig inFile, FaultConfig running) throws IOException {
        var entry = new FaultOverrides.Entry(inFile.name(), inFile.faults(), running);
        store(List.of(entry.encode()));
        faults.apply(entry);
    }

    private void store(List<byte[]> batch) throws IOException {
        try {
            if (generation == null || generation.bytes() > compactAtBytes) {
                startGeneration(batch);
            } else {
                generation.append(batch).write(directory);
            }
        } catch (IOException e) {
            closeGeneration();
            throw new CommandException(
                    Syndrome.JOURNAL_FAILED,
                    "cannot write the journal %s: %s".formatted(directory, FileErrors.reason(e)),
                    e);
        }
    }

    private void startGeneration(List<byte[]> batch) throws IOException {
        closeGeneration();
        if (Files.notExists(directory.resolve(Head.FILE))) {
            // The head comes first, so that a queue without one is always damage.
            Files.createDirectories(directory);
            Head.EMPTY.write(directory);
            Disk.sync(directory.resolve(".."));
            Disk.sync(directory.resolve("../.."));
        }
        // A write that failed may yet have replaced the head, so the disk says which queue counts.
        Generation next = Generation.create(directory, Head.read(directory).generation() + 1);
        generation = next;
        List<byte[]> records = snapshot();
        records.addAll(batch);
        Head head = next.append(records);
        head.write(directory);
        compactAtBytes = next.bytes() + Math.max(GROWTH_BYTES, next.bytes());
        deleteAllBut(Generation.directoryOf(directory, head.generation()));
    }

    /** The file's routes, then wherever commands have departed from them. */
    private List<byte[]> snapshot() {
        List<byte[]> records = new ArrayList<>();
        fileRoutes.forEach(
                (to, entries) -> records.add(new RouteRecord(true, to, entries).encode()));
        ConfigMerge.difference(fileRoutes, routes)
                .forEach(
                        (to, entries) -> records.add(new RouteRecord(false, to, entries).encode()));
        records.addAll(faults.snapshot());
        return records;
    }

    /** The commit stands by now, so a failure here is no reason to refuse it. */
    private void deleteAllBut(Path current) {
        try {
            for (Path old : generationDirectories()) {
                if (!old.equals(current)) {
                    Disk.deleteTree(old);
                }
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Journal.class)
                    .warn("cannot delete an old queue in {}: {}", directory, FileErrors.reason(e));
        }
    }

    private List<Path> generationDirectories() throws IOException {
        return Disk.list(directory).stream()
                .filter(entry -> entry.getFileName().toString().matches("[0-9]+"))
                .toList();
    }

    private void closeGeneration() {
        if (generation != null) {
            generation.close();
            generation = null;
        }
    }

    @Override
    public void close() {
        closeGeneration();
    }
}
