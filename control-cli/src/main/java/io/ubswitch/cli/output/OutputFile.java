package io.ubswitch.cli.output;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A file that takes the place of an older one only when it is whole. Devices and pipes aside. */
public final class OutputFile implements AutoCloseable {
    private final Path named;
    private final Path target;
    private final @Nullable Path draft;
    private final FileChannel channel;

    public OutputFile(Path named) throws CommandException {
        this.named = named;
        try {
            boolean exists = Files.exists(named);
            if (exists && !Files.isRegularFile(named)) {
                target = named;
                draft = null;
                channel = FileChannel.open(named, StandardOpenOption.WRITE);
                return;
            } else if (exists && !Files.isWritable(named)) {
                throw new AccessDeniedException(named.toString());
            }
            target = exists ? named.toRealPath() : named;
            draft = target.resolveSibling(".ubswitch-" + UUID.randomUUID() + ".part");
            // This also covers Ctrl-C.
            draft.toFile().deleteOnExit();
            channel =
                    FileChannel.open(
                            draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            if (exists) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void append(MemorySegment bytes) throws CommandException {
        ByteBuffer buffer = bytes.asByteBuffer();
        try {
            while (buffer.hasRemaining()) {
                channel.write(buffer);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Makes this text the whole file. */
    public void finishWith(String text) throws CommandException {
        append(MemorySegment.ofArray(text.getBytes(StandardCharsets.UTF_8)));
        finish();
    }

    public void finish() throws CommandException {
        try {
            // Or a power cut could leave neither the older file nor this one.
            if (draft != null && Files.exists(target)) {
                channel.force(true);
            }
            channel.close();
            if (draft != null) {
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
        if (draft != null) {
            Files.deleteIfExists(draft);
        }
    }

    private CommandException failure(IOException cause) {
        return new CommandException(
                Syndrome.OUTPUT_FAILED,
                "cannot write " + named + ": " + FileErrors.reason(cause),
                cause);
    }
}
