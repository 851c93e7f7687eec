package io.ubswitch.cli.host;

import com.sun.management.OperatingSystemMXBean;
import io.ubswitch.cli.output.Text;
import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.SegmentBuilder;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * What a host serves.
 *
 * @param file null for plain memory
 */
record Storage(MemorySegment memory, @Nullable Path file, boolean isDurable) {

    /** Pages take up room once they are written, so more than there is would end the host later. */
    static Storage ofMemory(long bytes) throws CommandException {
        long total =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getTotalMemorySize();
        if (bytes > total) {
            throw new CommandException(
                    Syndrome.STORAGE_UNAVAILABLE,
                    "cannot serve %s of memory, since this machine has %s; lower --size, or serve a --file"
                            .formatted(Text.size(bytes), Text.size(total)));
        }
        try {
            return new Storage(new LazyMemory().allocate(bytes), null, false);
        } catch (OutOfMemoryError e) {
            throw new CommandException(Syndrome.STORAGE_UNAVAILABLE, e.getMessage(), e);
        }
    }

    static Storage ofReadOnlyFile(Path file) throws CommandException {
        try {
            requireRegular(file);
            try (var channel = FileChannel.open(file)) {
                return new Storage(
                        channel.map(MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto()),
                        file,
                        false);
            }
        } catch (IOException e) {
            throw cannotServe(file, e);
        }
    }

    /** A file that cannot get its room is left as it was. */
    static Storage ofWritableFile(Path file, @Nullable Long size, boolean isDurable)
            throws CommandException {
        try {
            boolean isNew = size != null && Files.notExists(file, LinkOption.NOFOLLOW_LINKS);
            if (isNew) {
                Files.createFile(file);
            }
            try {
                return new Storage(mapForWriting(file, size), file, isDurable);
            } catch (IOException e) {
                if (isNew) {
                    Files.deleteIfExists(file);
                }
                throw e;
            }
        } catch (IOException e) {
            throw cannotServe(file, e);
        }
    }

    boolean isWritable() {
        return !memory.isReadOnly();
    }

    Segment register(Context context, int token) {
        SegmentBuilder builder = context.segment(memory).token(token).access(Access.READ);
        if (isWritable()) {
            builder.access(Access.WRITE, Access.ATOMIC);
        }
        return builder.durable(isDurable).register();
    }

    /** Puts every write that was accepted on the disk. */
    void store() throws CommandException {
        try {
            if (memory.isMapped() && isWritable()) {
                memory.force();
            }
        } catch (UncheckedIOException e) {
            throw new CommandException(
                    Syndrome.MEDIUM_FAILED,
                    "cannot store the last writes in %s: %s".formatted(file, e.getMessage()),
                    e);
        }
    }

    private static MemorySegment mapForWriting(Path file, @Nullable Long size) throws IOException {
        requireRegular(file);
        try (var channel =
                FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            long before = channel.size();
            long bytes = size == null ? before : size;
            if (bytes < before) {
                throw new IOException(
                        "it has "
                                + before
                                + " bytes, and a host cuts no file short; leave out --size");
            }
            long free = Files.getFileStore(file).getUsableSpace();
            if (bytes - before > free) {
                throw new IOException(
                        "it needs %s more, and its disk has %s free"
                                .formatted(Text.size(bytes - before), Text.size(free)));
            }
            try {
                DiskSpace.reserve(file, bytes);
            } catch (IOException e) {
                channel.truncate(before);
                throw e;
            }
            // A write is stored only if the file's length and its name are.
            channel.force(true);
            try (var directory = FileChannel.open(file.toRealPath().resolveSibling("."))) {
                directory.force(true);
            }
            return channel.map(MapMode.READ_WRITE, 0, bytes, Arena.ofAuto());
        }
    }

    /** Opening a pipe would wait for its writer. */
    private static void requireRegular(Path file) throws IOException {
        if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException("it is not a regular file");
        }
    }

    private static CommandException cannotServe(Path file, IOException cause) {
        String advice =
                cause instanceof NoSuchFileException
                        ? "; --size with --writable creates a file"
                        : "";
        return new CommandException(
                Syndrome.STORAGE_UNAVAILABLE,
                "cannot serve " + file + ": " + FileErrors.reason(cause) + advice,
                cause);
    }
}
