package io.ubswitch.daemon.recorder;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
            List<Event> earlier = new ArrayList<>();
            int end = read(number, 0, earlier);
            events.addAll(0, earlier);
            if (number > part) {
                part = number;
                position = end;
            }
            if (events.size() >= count) {
                break;
            }
        }
        return events.subList(Math.max(0, events.size() - count), events.size());
    }

    /** Those that were recorded since the last call of either method. */
    public List<Event> news() throws IOException {
        List<Event> events = new ArrayList<>();
        List<Long> parts = Files.isDirectory(files.directory()) ? files.parts() : List.of();
        if (!parts.isEmpty() && parts.getLast() < part) {
            part = 0; // The recorder was removed and has begun again.
        }
        for (long number : parts) {
            if (number >= part) {
                position = read(number, number == part ? position : 0, events);
                part = number;
            }
        }
        return events;
    }

    /** Returns where the last whole record ends. A torn one after it may still be being written. */
    private int read(long number, int from, List<Event> events) throws IOException {
        Path file = files.queueFile(number);
        load(file, from);
        int end = 0;
        int torn = 0;
        int damaged = 0;
        int newer = 0;
        for (int at = 0; at + Records.HEADER_BYTES <= buffer.limit(); at = Math.max(at + 1, end)) {
            if (!Records.isMarked(buffer, at)) {
                continue;
            } else if (!Records.isWhole(buffer, at)) {
                torn++;
                continue;
            }
            if (Records.version(buffer, at) == Records.VERSION) {
                damaged += decode(at, events) ? 0 : 1;
            } else {
                newer++;
            }
            damaged += torn;
            torn = 0;
            end = Records.end(buffer, at);
        }
        warnOf(damaged, file, "damaged");
        warnOf(newer, file, "of another version; read them with the ubswitch that wrote them");
        return from + end;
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
        } catch (AccessDeniedException e) {
            throw e;
        } catch (IOException e) {
            warnings.accept(file + ": " + FileErrors.reason(e));
        }
        buffer.flip();
    }

    private boolean decode(int at, List<Event> events) {
        try {
            Event event = Records.decode(buffer, at);
            if (filter.test(event)) {
                events.add(event);
            }
            return true;
        } catch (Json.MalformedException _) {
            return false;
        }
    }

    private void warnOf(int count, Path file, String state) {
        if (count > 0) {
            warnings.accept("%s: skipped %d record(s), %s".formatted(file, count, state));
        }
    }
}
