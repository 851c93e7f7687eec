package io.ubswitch.daemon.recorder;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.json.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Reads the flight recorder, whether or not a daemon is writing it. It finds records by their marks
 * and checksums, without Chronicle: so it starts quickly, writes nothing, and damage costs only the
 * records that it touches.
 */
public final class Playback {
    /** More than any part holds. */
    private static final int MOST_BYTES = RecorderFiles.PART_BYTES + (80 << 10);

    /** Where records start in the buffer, and where in the file the last whole one ends. */
    private record Scan(List<Integer> starts, int end) {}

    private final RecorderFiles files;
    private final Predicate<Event> filter;
    private final Consumer<String> warnings;
    private final ByteBuffer buffer = ByteBuffer.allocate(MOST_BYTES);
    private long part;
    private int position;

    public Playback(RecorderFiles files, Predicate<Event> filter, Consumer<String> warnings) {
        this.files = files;
        this.filter = filter;
        this.warnings = warnings;
    }

    /** The last so many events that pass the filter, oldest first. */
    public List<Event> last(int count) throws IOException {
        List<Long> parts = files.parts();
        List<Event> events = new ArrayList<>();
        for (long number : parts.reversed()) {
            Scan scan = scan(number, 0);
            for (int at : scan.starts.reversed()) {
                if (events.size() < count) {
                    decode(number, at).ifPresent(events::add);
                }
            }
            if (number > part) {
                part = number;
                position = scan.end;
            }
            if (events.size() >= count) {
                break;
            }
        }
        return events.reversed();
    }

    /** Those that were recorded since the last call of either method. */
    public List<Event> news() throws IOException {
        List<Event> events = new ArrayList<>();
        List<Long> parts = Files.isDirectory(files.directory()) ? files.parts() : List.of();
        if (parts.isEmpty() || parts.getLast() < part) {
            part = 0; // The recorder was removed, and may count from 1 again.
        }
        for (long number : parts) {
            if (number >= part) {
                Scan scan = scan(number, number == part ? position : 0);
                scan.starts.forEach(at -> decode(number, at).ifPresent(events::add));
                position = scan.end;
                part = number;
            }
        }
        return events;
    }

    /** Loads a part. A torn record after the last whole one may still be being written. */
    private Scan scan(long number, int from) throws IOException {
        load(files.queueFile(number), from);
        List<Integer> starts = new ArrayList<>();
        int end = 0;
        int torn = 0;
        int damaged = 0;
        int foreign = 0;
        for (int at = Records.find(buffer, 0);
                at >= 0;
                at = Records.find(buffer, Math.max(at + 1, end))) {
            if (!Records.isWhole(buffer, at)) {
                torn++;
                continue;
            } else if (Records.version(buffer, at) == Records.VERSION) {
                starts.add(at);
            } else {
                foreign++;
            }
            damaged = torn;
            end = Records.end(buffer, at);
        }
        warnOf(damaged, number, "damaged");
        warnOf(foreign, number, "of another version; read them with the ubswitch that wrote them");
        return new Scan(starts, from + end);
    }

    private void load(Path file, int from) throws IOException {
        buffer.clear().limit(MOST_BYTES - from);
        try (FileChannel channel = FileChannel.open(file)) {
            int count = 1;
            while (count > 0) {
                count = channel.read(buffer, (long) from + buffer.position());
            }
        } catch (NoSuchFileException _) {
            buffer.clear(); // The daemon has just removed it, or is about to make it.
        } catch (AccessDeniedException | ClosedByInterruptException e) {
            throw e;
        } catch (IOException e) {
            warnings.accept(file + ": " + FileErrors.reason(e));
        }
        buffer.flip();
    }

    private Optional<Event> decode(long number, int at) {
        try {
            return Optional.of(Records.decode(buffer, at)).filter(filter);
        } catch (Json.MalformedException _) {
            warnOf(1, number, "not an event");
            return Optional.empty();
        }
    }

    private void warnOf(int count, long number, String state) {
        if (count > 0) {
            warnings.accept(
                    "%s: skipped %d record(s), %s"
                            .formatted(files.queueFile(number), count, state));
        }
    }
}
