package io.ubswitch.daemon.recorder;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.daemon.journal.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;

/**
 * The newest part of the recorder: a Chronicle Queue that only this process has written, so nothing
 * that a crash or damage left behind is ever opened. One thread uses it.
 */
final class Part implements AutoCloseable {
    private static final int BLOCK_BYTES = 2 * RecorderFiles.PART_BYTES;

    /** A document's header and padding, and the next one's header. */
    private static final int OVERHEAD_BYTES = 128;

    private static final int CLAIM_BYTES = 64 << 10;

    private final Path file;
    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private long position;
    private long claimed;

    private Part(RecorderFiles files, long number) {
        file = files.queueFile(number);
        queue =
                SingleChronicleQueueBuilder.binary(files.part(number))
                        .rollCycle(RollCycles.FAST_DAILY)
                        .timeProvider(() -> 0)
                        .blockSize(BLOCK_BYTES)
                        .indexCount(64)
                        .build();
        appender = queue.createAppender();
    }

    /** The number after the newest part's, and after this one, which a follower may have seen. */
    static long numberAfter(RecorderFiles files, long lastNumber) throws IOException {
        Path directory = files.directory();
        if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(directory)) {
            throw new IOException(directory + " is not a directory; remove it");
        } else if (!Files.isDirectory(directory)) {
            Files.createDirectory(directory);
        }
        List<Long> parts = files.parts();
        return Math.max(lastNumber, parts.isEmpty() ? 0 : parts.getLast()) + 1;
    }

    /** Removes the oldest parts to stay within the limit. */
    static Part begin(RecorderFiles files, long number) throws IOException {
        List<Long> parts = files.parts();
        for (int i = 0; i <= parts.size() - RecorderFiles.MAX_PARTS; i++) {
            Disk.deleteTree(files.part(parts.get(i)));
        }
        Files.createDirectory(files.part(number));
        return new Part(files, number);
    }

    /** False once it is full, or its file was removed or cut short. */
    boolean takesMore() {
        return position == 0
                || (position < RecorderFiles.PART_BYTES && file.toFile().length() >= BLOCK_BYTES);
    }

    void append(byte[] record) throws IOException {
        if (position > 0) {
            claimUpTo(position + record.length + OVERHEAD_BYTES);
        }
        try (DocumentContext document = appender.writingDocument()) {
            position = requireNonNull(document.wire()).bytes().write(record).writePosition();
        }
    }

    /**
     * The file is sparse and mapped, so a disk that fills would be a SIGBUS. Writing its next
     * stretch back unchanged makes that an exception instead.
     */
    private void claimUpTo(long end) throws IOException {
        while (claimed < end) {
            try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
                ByteBuffer stretch = ByteBuffer.allocate(CLAIM_BYTES);
                if (channel.read(stretch, claimed) <= 0) {
                    throw new IOException(file + " was cut short");
                }
                claimed += channel.write(stretch.flip(), claimed);
            }
        }
    }

    @Override
    public void close() {
        queue.close();
    }
}
