package io.ubswitch.config;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writing the product's own files so that they survive a crash or a power cut. */
public final class DurableFiles {
    private DurableFiles() {}

    /**
     * The file is at all times either as it was or whole, and is on the disk on return. It must
     * have only one writer, because the draft beside it has a fixed name.
     */
    public static void replace(Path file, byte[] contents) throws IOException {
        Path draft = Files.write(file.resolveSibling(file.getFileName() + ".new"), contents);
        sync(draft);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(file.resolveSibling(""));
    }

    /** Works for directories too, and covers pages written through a mapping. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
