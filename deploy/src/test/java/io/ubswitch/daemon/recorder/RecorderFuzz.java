package io.ubswitch.daemon.recorder;

import static io.ubswitch.deploy.fuzz.Inputs.joined;
import static io.ubswitch.deploy.fuzz.Inputs.pieces;
import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A flight recorder's file. A piece with an odd tag becomes a record with the right checksum, and
 * any other is written as it is. Nothing may be thrown. Reading from the end and following the file
 * give the same events, and an event survives a round trip.
 */
public final class RecorderFuzz implements FuzzTarget {
    private static final int MARK_AND_VERSION_BYTES = 6;
    private static final Event SAMPLE =
            new Event(
                    Instant.EPOCH,
                    "link",
                    "port a is up",
                    Json.object("port", "a", "lanes", List.of(1L, 2L)));

    private final RecorderFiles files;

    public RecorderFuzz(Path scratch) throws IOException {
        files = new RecorderFiles(scratch);
        Files.createDirectories(files.part(1));
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(
                joined(
                        List.of(
                                tagged(0, Records.encode(SAMPLE)),
                                tagged(1, Json.toBytes(SAMPLE.toJson())))));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        var file = new ByteArrayOutputStream();
        for (byte[] piece : pieces(input)) {
            file.writeBytes(Inputs.tag(piece) % 2 == 0 ? rest(piece) : record(rest(piece)));
        }
        Files.write(files.queueFile(1), file.toByteArray());
        List<String> warnings = new ArrayList<>();
        List<Event> events = new Playback(files, _ -> true, warnings::add).last(Integer.MAX_VALUE);
        checkEqual(
                events,
                new Playback(files, _ -> true, _ -> {}).news(),
                "both ways of reading agree");
        for (Event event : events) {
            checkEqual(
                    event,
                    Records.decode(ByteBuffer.wrap(Records.encode(event)), 0),
                    "an event survives a round trip");
        }
        return warnings.isEmpty();
    }

    @Override
    public int quickCases() {
        return 10;
    }

    private static byte[] record(byte[] body) {
        var crc = new CRC32C();
        crc.update(body);
        return ByteBuffer.allocate(Records.HEADER_BYTES + body.length)
                .put(Records.encode(SAMPLE), 0, MARK_AND_VERSION_BYTES)
                .putShort((short) body.length)
                .putInt((int) crc.getValue())
                .put(body)
                .array();
    }
}
