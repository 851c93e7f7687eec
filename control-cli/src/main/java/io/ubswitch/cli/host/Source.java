package io.ubswitch.cli.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.status.Syndrome;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** Local bytes whose length is known before any is sent, and which can be read again. */
abstract class Source implements Closeable {
    /** Up to this much is kept in memory. */
    private static final int SMALL_BYTES = 1 << 20;

    interface Opener {
        /** A stream is read only until it is plain that it has more than {@code maxBytes}. */
        Source open(long maxBytes) throws CommandException;
    }

    static Opener ofText(String text) {
        return _ -> new Small(text.getBytes(UTF_8));
    }

    static Opener ofStandardInput() {
        return maxBytes -> gather("standard input", System.in, maxBytes);
    }

    /** A file that is missing is refused now, before any wait for the host. */
    static Opener ofFile(Path file) throws CommandException {
        try {
            file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
            if (Files.isDirectory(file)) {
                throw new IOException("it is a directory");
            }
        } catch (IOException e) {
            throw cannotRead(file.toString(), e);
        }
        return maxBytes -> open(file, maxBytes);
    }

    abstract long length();

    abstract void read(long position, MemorySegment into) throws CommandException;

    /**
     * The files of /proc and /sys state small lengths that are false, so those count as streams.
     */
    private static Source open(Path file, long maxBytes) throws CommandException {
        try {
            if (Files.isRegularFile(file) && Files.size(file) > SMALL_BYTES) {
                return new Large(file.toString(), FileChannel.open(file));
            }
            try (InputStream in = new FileInputStream(file.toFile())) {
                return gather(file.toString(), in, maxBytes);
            }
        } catch (IOException e) {
            throw e instanceof CommandException known ? known : cannotRead(file.toString(), e);
        }
    }

    private static Source gather(String name, InputStream in, long maxBytes)
            throws CommandException {
        byte[] chunk = readChunk(name, in);
        if (chunk.length < SMALL_BYTES || chunk.length > maxBytes) {
            return new Small(chunk);
        }
        try {
            // The file has no name from the moment that it is open, so nothing is left behind.
            var spool =
                    FileChannel.open(
                            Files.createTempFile(spoolDirectory(), "ubswitch", null),
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.DELETE_ON_CLOSE);
            try {
                OutputStream out = Channels.newOutputStream(spool);
                while (chunk.length > 0) {
                    out.write(chunk);
                    chunk = spool.size() > maxBytes ? new byte[0] : readChunk(name, in);
                }
                return new Large(name, spool);
            } catch (IOException e) {
                spool.close();
                throw e;
            }
        } catch (CommandException e) {
            throw e;
        } catch (IOException e) {
            throw new CommandException(
                    Syndrome.INPUT_FAILED,
                    "cannot keep %s in %s: %s; set TMPDIR to a directory with room"
                            .formatted(name, spoolDirectory(), FileErrors.reason(e)),
                    e);
        }
    }

    private static Path spoolDirectory() {
        String chosen = System.getenv().getOrDefault("TMPDIR", "");
        return Path.of(chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
    }

    private static byte[] readChunk(String name, InputStream in) throws CommandException {
        try {
            byte[] chunk = new byte[SMALL_BYTES];
            return Arrays.copyOf(chunk, in.readNBytes(chunk, 0, chunk.length));
        } catch (IOException e) {
            throw cannotRead(name, e);
        }
    }

    private static CommandException cannotRead(String name, IOException cause) {
        return new CommandException(
                Syndrome.INPUT_FAILED,
                "cannot read " + name + ": " + FileErrors.reason(cause),
                cause);
    }

    private static final class Small extends Source {
        private final MemorySegment bytes;

        Small(byte[] bytes) {
            this.bytes = MemorySegment.ofArray(bytes);
        }

        @Override
        long length() {
            return bytes.byteSize();
        }

        @Override
        void read(long position, MemorySegment into) {
            into.copyFrom(bytes.asSlice(position, into.byteSize()));
        }

        @Override
        public void close() {}
    }

    private static final class Large extends Source {
        private final String name;
        private final FileChannel channel;
        private final long length;

        Large(String name, FileChannel channel) throws IOException {
            this.name = name;
            this.channel = channel;
            length = channel.size();
        }

        @Override
        long length() {
            return length;
        }

        @Override
        void read(long position, MemorySegment into) throws CommandException {
            ByteBuffer buffer = into.asByteBuffer();
            try {
                while (buffer.hasRemaining()) {
                    if (channel.read(buffer, position + buffer.position()) < 0
                            || channel.size() != length) {
                        throw new IOException("its length changed while it was being sent");
                    }
                }
            } catch (IOException e) {
                throw cannotRead(name, e);
            }
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
