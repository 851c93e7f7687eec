package io.ubswitch.fabric.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ubswitch.config.DurableFiles;
import io.ubswitch.config.FileErrors;
import io.ubswitch.config.Values;
import io.ubswitch.management.message.Guid;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The CNAs that a manager has given out. While it is open, no other manager can use the file. */
public final class StateFile implements Closeable {
    private static final int FORMAT = 1;
    private static final String TITLE = "ubswitch fabric addresses, format ";
    private static final String FIRST_LINE = TITLE + FORMAT;
    private static final Pattern HEADING = Pattern.compile(TITLE + "(\\d{1,9})");
    private static final int MAX_BYTES = 8 << 20;
    private static final Pattern ENTRY = Pattern.compile("(\\S+)\\s+0[xX](\\p{XDigit}{1,6})");

    private final Path file;
    private final FileChannel lock;

    private StateFile(Path file, FileChannel lock) {
        this.file = file;
        this.lock = lock;
    }

    /** Where a daemon's own manager keeps it, and by default one that works through that daemon. */
    public static Path in(Path stateDir) {
        return stateDir.resolve("fabric-addresses");
    }

    /** The message of an {@link IOException}, here and below, is fit for the user. */
    public static StateFile open(Path path) throws IOException {
        Path file = path.toAbsolutePath().normalize();
        FileChannel lock;
        try {
            Files.createDirectories(file.resolveSibling(""));
            lock =
                    FileChannel.open(
                            file.resolveSibling(file.getFileName() + ".lock"), CREATE, WRITE);
        } catch (IOException e) {
            throw failure("open", file, e);
        }
        if (!tryLock(lock)) {
            lock.close();
            throw new IOException("another fabric manager is using " + file + "; stop it first");
        }
        return new StateFile(file, lock);
    }

    Path path() {
        return file;
    }

    /** A file that is not there has no entries. A damaged one is refused, and so left alone. */
    Map<Guid, Integer> read() throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (NoSuchFileException _) {
            return Map.of();
        } catch (IOException e) {
            throw failure("read", file, e);
        }
        if (bytes.length > MAX_BYTES) {
            throw new IOException(
                    "%s has more than %d MiB, which no fabric manager writes; move it away"
                            .formatted(file, MAX_BYTES >> 20));
        }
        List<String> lines = new String(bytes, UTF_8).replace("\uFEFF", "").lines().toList();
        Matcher heading = HEADING.matcher(lines.isEmpty() ? "" : lines.getFirst().strip());
        if (heading.matches() && Integer.parseInt(heading.group(1)) > FORMAT) {
            throw new IOException(
                    "%s has format %s, and this fabric manager reads format %d; use the newer one that wrote it"
                            .formatted(file, heading.group(1), FORMAT));
        } else if (lines.isEmpty() || !lines.getFirst().strip().equals(FIRST_LINE)) {
            throw damaged(1, "'" + FIRST_LINE + "'");
        }
        Map<Guid, Integer> cnas = new LinkedHashMap<>();
        Set<Integer> taken = new HashSet<>();
        for (int index = 1; index < lines.size(); index++) {
            String line = lines.get(index).strip();
            Matcher entry = ENTRY.matcher(line);
            Optional<Guid> guid = entry.matches() ? Guid.parse(entry.group(1)) : Optional.empty();
            int cna = guid.isPresent() ? HexFormat.fromHexDigits(entry.group(2)) : 0;
            if (!line.isEmpty()
                    && (cna == 0 || !taken.add(cna) || cnas.put(guid.get(), cna) != null)) {
                throw damaged(index + 1, "a GUID and a CNA that no other line has");
            }
        }
        return cnas;
    }

    /** After a crash the file is either as it was or as it should be. */
    void write(Map<Guid, Integer> cnas) throws IOException {
        var text = new StringBuilder(FIRST_LINE).append('\n');
        cnas.forEach(
                (guid, cna) ->
                        text.append(guid).append(' ').append(Values.formatCna(cna)).append('\n'));
        try {
            DurableFiles.replace(file, text.toString().getBytes(UTF_8));
        } catch (IOException e) {
            throw failure("write", file, e);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private IOException damaged(int line, String expected) {
        return new IOException(
                "%s:%d: expected %s; mend the line, or move the file away and the manager will adopt the addresses of the nodes that run"
                        .formatted(file, line, expected));
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    private static IOException failure(String verb, Path file, IOException cause) {
        return new IOException(
                "cannot %s the fabric manager's state file %s: %s"
                        .formatted(verb, file, FileErrors.reason(cause)),
                cause);
    }
}
