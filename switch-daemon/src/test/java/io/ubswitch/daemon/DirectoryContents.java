package io.ubswitch.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Shows whether anything under a directory has changed. */
public final class DirectoryContents {
    private DirectoryContents() {}

    /** A checksum of each file. */
    public static Map<Path, Long> of(Path directory) throws IOException {
        Map<Path, Long> checksums = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                var crc = new CRC32C();
                crc.update(Files.readAllBytes(file));
                checksums.put(file, crc.getValue());
            }
        }
        return checksums;
    }
}
