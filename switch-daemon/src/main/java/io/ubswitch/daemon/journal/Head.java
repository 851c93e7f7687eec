package io.ubswitch.daemon.journal;

import io.ubswitch.config.DurableFiles;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Which records count. Replacing this file is the moment of a commit, so a commit of many records
 * is whole or absent, and a queue that has lost its end is told from one that never had it.
 *
 * @param generation names the queue's directory; 0 before there is one
 * @param records how many of its first records are committed
 * @param crc32c of those records, one after the other
 */
record Head(long generation, long records, long crc32c) {
    static final int FORMAT = 1;
    static final String FILE = "head.json";
    static final Head EMPTY = new Head(0, 0, 0);

    private static final int MAX_BYTES = 4096;

    /** The journal is sound for all we know, but is not ours to read. */
    static final class NewerFormatException extends IOException {
        private static final long serialVersionUID = 1;

        NewerFormatException(long format) {
            super("has format " + format + ", and this ubswitchd reads format " + FORMAT);
        }
    }

    static Head read(Path directory) throws IOException {
        try (InputStream in = Files.newInputStream(directory.resolve(FILE))) {
            JsonObject json = Json.parse(in.readNBytes(MAX_BYTES));
            long format = json.number("format");
            if (format > FORMAT) {
                throw new NewerFormatException(format);
            } else if (format < 1) {
                throw new IOException(FILE + " gives the format as " + format);
            }
            return new Head(
                    json.number("generation"), json.number("records"), json.number("crc32c"));
        } catch (Json.MalformedException e) {
            throw new IOException(FILE + " is not as it was written", e);
        }
    }

    /** Durable on return. */
    void write(Path directory) throws IOException {
        var line = new ByteArrayOutputStream();
        Json.writeLine(
                Json.object(
                        "format",
                        FORMAT,
                        "generation",
                        generation,
                        "records",
                        records,
                        "crc32c",
                        crc32c),
                line);
        DurableFiles.replace(directory.resolve(FILE), line.toByteArray());
    }
}
