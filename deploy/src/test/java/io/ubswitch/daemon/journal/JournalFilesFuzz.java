package io.ubswitch.daemon.journal;

import static io.ubswitch.deploy.fuzz.Inputs.pieces;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigItems;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Damage to the journal's files. Each piece is a file's number, an offset of two bytes, and the
 * bytes that replace those there. Opening may throw only a {@link CommandException}, and otherwise
 * gives exactly what was stored.
 */
public final class JournalFilesFuzz implements FuzzTarget {
    private static final int PATCH_HEAD_BYTES = 3;

    /** Where a piece's offset counts from. */
    private record Place(Path file, int start) {}

    private final Path stateDir;
    private final List<Place> places = new ArrayList<>();
    private final Map<Path, byte[]> originals = new HashMap<>();
    private final ConfigItems stored;

    public JournalFilesFuzz(Path scratch) throws IOException, ConfigException {
        stateDir = scratch;
        Path journal = Files.createDirectories(scratch.resolve("journal"));
        try (Generation generation = Generation.create(journal, 1)) {
            generation.append(JournalRecordsFuzz.records()).write(journal);
        }
        places.add(new Place(journal.resolve(Head.FILE), 0));
        for (Path file : Disk.list(Generation.directoryOf(journal, 1)).stream().sorted().toList()) {
            places.add(new Place(file, 0));
            int records = new String(start(file), StandardCharsets.ISO_8859_1).indexOf("{\"type\"");
            if (records > 0) {
                places.add(new Place(file, records - Long.BYTES));
            }
        }
        for (Place place : places) {
            originals.put(place.file(), start(place.file()));
        }
        try (Journal sound = Journal.open(scratch)) {
            stored = sound.running();
        }
    }

    @Override
    public List<byte[]> seeds() {
        return IntStream.range(0, places.size())
                .mapToObj(
                        place -> {
                            Place at = places.get(place);
                            byte[] same =
                                    Arrays.copyOfRange(
                                            originals.get(at.file()), at.start(), at.start() + 16);
                            return ByteBuffer.allocate(PATCH_HEAD_BYTES + same.length)
                                    .put((byte) place)
                                    .putShort((short) 0)
                                    .put(same)
                                    .array();
                        })
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        for (byte[] piece : pieces(input)) {
            if (piece.length > PATCH_HEAD_BYTES) {
                Place place = places.get(Inputs.tag(piece) % places.size());
                int room = Math.min(2048, originals.get(place.file()).length - place.start());
                int offset = ByteBuffer.wrap(piece).getChar(1) % room;
                write(
                        place.file(),
                        place.start() + offset,
                        ByteBuffer.wrap(
                                piece,
                                PATCH_HEAD_BYTES,
                                Math.min(piece.length - PATCH_HEAD_BYTES, room - offset)));
            }
        }
        try (Journal journal = Journal.open(stateDir)) {
            checkEqual(stored, journal.running(), "damage is noticed or harmless");
            return true;
        } catch (CommandException _) {
            return false;
        } finally {
            for (var original : originals.entrySet()) {
                write(original.getKey(), 0, ByteBuffer.wrap(original.getValue()));
            }
        }
    }

    @Override
    public int quickCases() {
        return 1;
    }

    /** The part of a sparse file that is in use. */
    private static byte[] start(Path file) throws IOException {
        try (var in = Files.newInputStream(file)) {
            return in.readNBytes(1 << 17);
        }
    }

    private static void write(Path file, int offset, ByteBuffer bytes) throws IOException {
        try (var channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.write(bytes, offset);
        }
    }
}
