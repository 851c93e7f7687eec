package io.ubswitch.daemon.journal;

import io.ubswitch.config.DurableFiles;
import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The journal's directory: batches of records, each stored whole or not at all, and compacted. */
final class Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    /** Commits may add this much to a snapshot, or its own size if that is more. */
    private static final long GROWTH_BYTES = 256 << 10;

    private final Path directory;
    private final Supplier<List<byte[]>> snapshot;
    private long compactAtBytes;

    /** Absent until the first write, and after one that failed: the next write starts afresh. */
    private @Nullable Generation generation;

    /** {@code snapshot} gives records that can stand for all that were appended so far. */
    Store(Path directory, Supplier<List<byte[]>> snapshot) {
        this.directory = directory;
        this.snapshot = snapshot;
    }

    /** Reads the committed records, and writes nothing. They are sound only if this returns. */
    void replay(Consumer<byte[]> reader) throws CommandException {
        try {
            if (!Files.notExists(directory.resolve(Head.FILE))) {
                Generation.replay(directory, Head.read(directory), reader);
            } else if (Files.exists(directory) && !generationDirectories().isEmpty()) {
                throw new IOException(Head.FILE + " is missing");
            }
        } catch (Head.NewerFormatException e) {
            throw unusable(FileErrors.reason(e), "run the newer ubswitchd that wrote it", e);
        } catch (AccessDeniedException e) {
            throw unusable("cannot be read: permission denied", "run as the user that owns it", e);
        } catch (IOException e) {
            throw unusable("is damaged: " + FileErrors.reason(e), "restore it from a backup", e);
        }
    }

    private CommandException unusable(String problem, String fix, IOException cause) {
        return new CommandException(
                Syndrome.JOURNAL_UNUSABLE,
                "the journal %s %s. It is left as it is; %s, or move it away to start from the config file alone"
                        .formatted(directory, problem, fix),
                cause);
    }

    /** Durable on return. */
    void append(List<byte[]> batch) throws CommandException {
        try {
            Generation current = generation != null ? generation : startGeneration();
            if (!batch.isEmpty()) {
                current.requireSpaceFor(batch);
                appendOrGiveUp(current, batch);
            }
        } catch (IOException e) {
            if (!Files.isDirectory(directory)) {
                close();
            }
            throw new CommandException(
                    Syndrome.JOURNAL_FAILED,
                    "cannot write the journal %s: %s".formatted(directory, FileErrors.reason(e)),
                    e);
        }
    }

    private void appendOrGiveUp(Generation current, List<byte[]> batch) throws IOException {
        try {
            current.append(batch).write(directory);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** A failure is only logged: a disk too full for a snapshot may yet take many commits. */
    void compactIfDue() {
        long bytes = generation == null ? 0 : generation.bytes();
        if (bytes <= compactAtBytes) {
            return;
        }
        try {
            startGeneration();
        } catch (IOException e) {
            compactAtBytes = bytes + GROWTH_BYTES;
            LOG.warn("cannot compact the journal {}: {}", directory, FileErrors.reason(e));
        }
    }

    private Generation startGeneration() throws IOException {
        if (Files.notExists(directory.resolve(Head.FILE))) {
            // The head comes first, so that a queue without one is always damage.
            Files.createDirectories(directory);
            Generation.requireSpace(directory, 0);
            Head.EMPTY.write(directory);
            DurableFiles.sync(directory.resolve(".."));
            DurableFiles.sync(directory.resolve("../.."));
        }
        // A write that failed may yet have replaced the head, so the disk says which queue counts.
        long number = Head.read(directory).generation() + 1;
        Generation next = Generation.create(directory, number);
        try {
            next.append(snapshot.get()).write(directory);
        } catch (IOException e) {
            next.close();
            if (Head.read(directory).generation() != number) {
                Disk.deleteTree(Generation.directoryOf(directory, number));
            }
            throw e;
        }
        close();
        generation = next;
        compactAtBytes = next.bytes() + Math.max(GROWTH_BYTES, next.bytes());
        deleteAllBut(Generation.directoryOf(directory, number));
        return next;
    }

    /** The snapshot stands by now, so a failure here is no reason to refuse a commit. */
    private void deleteAllBut(Path current) {
        try {
            for (Path old : generationDirectories()) {
                if (!old.equals(current)) {
                    Disk.deleteTree(old);
                }
            }
        } catch (IOException e) {
            LOG.warn("cannot delete an old queue in {}: {}", directory, FileErrors.reason(e));
        }
    }

    private List<Path> generationDirectories() throws IOException {
        return Disk.list(directory).stream()
                .filter(entry -> entry.getFileName().toString().matches("[0-9]+"))
                .toList();
    }

    /** The next write begins with a snapshot. */
    void close() {
        if (generation != null) {
            generation.close();
            generation = null;
        }
    }
}
