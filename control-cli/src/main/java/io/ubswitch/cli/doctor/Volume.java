package io.ubswitch.cli.doctor;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a directory is, or would be made.
 *
 * @param existing the directory, or the nearest thing above it that exists
 */
record Volume(Path existing, long freeBytes, boolean isInMemory, boolean isWritable) {
    /** Looks at a path. */
    interface Finder {
        Volume of(Path directory) throws IOException;
    }

    static Volume of(Path directory) throws IOException {
        Path existing = directory.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = existing.resolve("..").normalize();
        }
        FileStore store = Files.getFileStore(existing);
        return new Volume(
                existing,
                store.getUsableSpace(),
                store.type().equals("tmpfs"),
                Files.isDirectory(existing) && Files.isWritable(existing));
    }
}
