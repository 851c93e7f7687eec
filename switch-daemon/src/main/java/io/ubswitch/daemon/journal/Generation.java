package io.ubswitch.daemon.journal;

import static java.util.Objects.requireNonNull;

import io.ubswitch.config.DurableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.WireType;
import net.openhft.chronicle.wire.Wires;

/**
 * One Chronicle Queue: a snapshot and the commits after it. Only the process that created a queue
 * appends to it, so a write lock or a half-written record that a crash left behind is never in the
 * way. One thread uses it at a time.
 */
final class Generation implements AutoCloseable {
    /** Chronicle lets a record take a quarter of this. */
    private static final int BLOCK_BYTES = 4 << 20;

    private static final int MAX_RECORD_BYTES = 1000 << 10;

    /** Covers the queue's own header and indexes, and other writers to the same disk. */
    private static final long SPARE_BYTES = 1 << 20;

    /** Each record's length, padding and share of the index. */
    private static final int RECORD_OVERHEAD_BYTES = 16;

    private static final int TIMEOUT_MS = 500;

    /** The name of a file's first document, as Chronicle's binary wire writes it. */
    private static final byte[] HEADER_KEY = {(byte) 0xB9, 6, 'h', 'e', 'a', 'd', 'e', 'r'};

    private static final int MAX_HEADER_BYTES = 64 << 10;

    private final Path directory;
    private final long number;
    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final CRC32C crc = new CRC32C();
    private long records;
    private long bytes;

    private Generation(Path directory, long number) {
        this.directory = directory;
        this.number = number;
        this.queue = builder(directory).build();
        this.appender = queue.createAppender();
        appender.singleThreadedCheckDisabled(true);
    }

    /** Touches no file. */
    static void loadClasses() {
        builder(Path.of(""));
        WireType.BINARY_LIGHT.apply(Bytes.allocateElasticOnHeap()).writeDocument(false, _ -> {});
    }

    static Path directoryOf(Path journal, long number) {
        return journal.resolve(Long.toString(number));
    }

    /** The queue's clock stands still, so it has one file whatever the wall clock does. */
    private static SingleChronicleQueueBuilder builder(Path directory) {
        return SingleChronicleQueueBuilder.binary(directory)
                .rollCycle(RollCycles.FAST_DAILY)
                .timeProvider(() -> 0)
                .blockSize(BLOCK_BYTES)
                .timeoutMS(TIMEOUT_MS);
    }

    /**
     * Starts an empty queue, in place of any that was begun under this number and not committed.
     */
    static Generation create(Path journal, long number) throws IOException {
        Path directory = directoryOf(journal, number);
        Disk.deleteTree(directory);
        requireSpace(journal, 0);
        Files.createDirectory(directory);
        try {
            return new Generation(directory, number);
        } catch (RuntimeException | InternalError e) {
            throw failure(e);
        }
    }

    /** Throws if {@link #append} would be refused at once, which leaves the queue fit for use. */
    void requireSpaceFor(List<byte[]> batch) throws IOException {
        for (byte[] record : batch) {
            if (record.length > MAX_RECORD_BYTES) {
                throw new IOException(
                        "one port's settings take more than %d KiB"
                                .formatted(MAX_RECORD_BYTES >> 10));
            }
        }
        requireSpace(directory, sizeOf(batch));
    }

    private static long sizeOf(List<byte[]> batch) {
        return batch.stream().mapToLong(record -> record.length + RECORD_OVERHEAD_BYTES).sum();
    }

    /** The files are sparse and mapped, so a full disk would be a SIGBUS and not an exception. */
    static void requireSpace(Path directory, long bytes) throws IOException {
        long free = directory.toFile().getUsableSpace();
        if (free < bytes + SPARE_BYTES) {
            throw new IOException(
                    Files.isDirectory(directory)
                            ? "the disk is full (%d KiB free, %d KiB needed)"
                                    .formatted(free >> 10, (bytes + SPARE_BYTES) >> 10)
                            : "its directory has been removed");
        }
    }

    /** Returns, once the records are on the disk, the head that would commit them. */
    Head append(List<byte[]> batch) throws IOException {
        requireSpaceFor(batch);
        try {
            for (byte[] record : batch) {
                try (DocumentContext document = appender.writingDocument()) {
                    requireNonNull(document.wire()).bytes().writeInt(record.length).write(record);
                }
                crc.update(record);
            }
        } catch (RuntimeException | InternalError e) {
            throw failure(e);
        }
        for (Path file : Disk.list(directory)) {
            DurableFiles.sync(file);
        }
        if (records == 0) {
            DurableFiles.sync(directory);
            DurableFiles.sync(directory.resolve(".."));
        }
        records += batch.size();
        bytes += sizeOf(batch);
        return new Head(number, records, crc.getValue());
    }

    long bytes() {
        return bytes;
    }

    /** Reads the committed records, and writes nothing. They are sound only if this returns. */
    static void replay(Path journal, Head head, Consumer<byte[]> reader) throws IOException {
        var crc = new CRC32C();
        if (head.records() > 0) {
            Path directory = directoryOf(journal, head.generation());
            if (!Files.isDirectory(directory)) {
                throw new IOException("its directory " + head.generation() + " is missing");
            }
            requireHeaders(directory);
            read(directory, head.records(), reader.andThen(crc::update));
        }
        if (crc.getValue() != head.crc32c()) {
            throw new IOException("its records do not match their checksum");
        }
    }

    /**
     * Chronicle takes a header that is missing, too long or misnamed for one that is being written,
     * and waits up to 10 s.
     */
    private static void requireHeaders(Path directory) throws IOException {
        for (Path file : Disk.list(directory)) {
            if (file.getFileName().toString().matches(".*\\.cq4t?") && !hasHeader(file)) {
                throw new IOException(file.getFileName() + " has lost its header");
            }
        }
    }

    private static boolean hasHeader(Path file) throws IOException {
        byte[] bytes = new byte[Integer.BYTES + HEADER_KEY.length];
        try (InputStream in = Files.newInputStream(file)) {
            in.readNBytes(bytes, 0, bytes.length);
        }
        ByteBuffer start = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int word = start.getInt();
        return Wires.isReadyMetaData(word)
                && Wires.lengthOf(word) > HEADER_KEY.length
                && Wires.lengthOf(word) <= MAX_HEADER_BYTES
                && start.equals(ByteBuffer.wrap(HEADER_KEY));
    }

    private static void read(Path directory, long count, Consumer<byte[]> reader)
            throws IOException {
        long done = 0;
        try (ChronicleQueue queue = builder(directory).readOnly(true).build();
                ExcerptTailer tailer = queue.createTailer()) {
            for (; done < count; done++) {
                reader.accept(next(tailer));
            }
        } catch (RuntimeException | InternalError | AssertionError e) {
            // Chronicle reports damage in all of these ways.
            throw new IOException("record %d of %d cannot be read".formatted(done + 1, count), e);
        }
    }

    private static byte[] next(ExcerptTailer tailer) {
        try (DocumentContext document = tailer.readingDocument()) {
            if (!document.isPresent()) {
                throw new IllegalStateException("the queue ends early");
            }
            Bytes<?> content = requireNonNull(document.wire()).bytes();
            int length = content.readInt();
            if (length > Math.min(BLOCK_BYTES, content.readRemaining())) {
                throw new IllegalStateException("a record is longer than its document");
            }
            byte[] record = new byte[length];
            content.read(record);
            return record;
        }
    }

    /** The JVM turns a SIGBUS into an {@link InternalError}. */
    private static IOException failure(Throwable cause) {
        return new IOException("the queue failed (" + cause + ")", cause);
    }

    @Override
    public void close() {
        queue.close();
    }
}
