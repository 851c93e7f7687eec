package io.ubswitch.aeron;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Who holds what among the processes that use one media driver: each thing is a locked byte of an
 * empty file. The kernel frees a dead process's locks, so nobody has to wait for a timeout. All
 * versions must agree on these positions.
 */
final class Claims implements AutoCloseable {
    private static final long USERS = 0;
    private static final long DRIVER = 1;
    private static final long IPC_STREAMS = 1L << 40;
    private static final long UDP_STREAMS = 2L << 40;
    private static final long CLIENTS = 1L << 60;

    private static final int JOIN_ATTEMPTS = 500;
    private static final long JOIN_PAUSE_NS = 10_000_000;

    private final DriverDirectory directory;
    private final FileChannel file;
    private final FileLock membership;
    private final String identity;

    private Claims(DriverDirectory directory, FileChannel file, FileLock membership)
            throws IOException {
        this.directory = directory;
        this.file = file;
        this.membership = membership;
        identity =
                ""
                        + Files.readAttributes(directory.lockFile(), BasicFileAttributes.class)
                                .fileKey();
    }

    /** Becomes a user of the directory, whose last user may be removing it at this moment. */
    static Claims join(DriverDirectory directory) throws IOException {
        for (int attempt = 0; attempt < JOIN_ATTEMPTS; attempt++) {
            try {
                Claims claims = tryJoin(directory);
                if (claims != null) {
                    return claims;
                }
            } catch (NoSuchFileException failure) {
                if (directory.isExternal() || attempt > 2) {
                    throw failure;
                }
            }
            LockSupport.parkNanos(JOIN_PAUSE_NS);
        }
        throw new IOException(
                "cannot lock " + directory.lockFile() + "; remove it if nothing uses it");
    }

    static void release(FileLock claim) {
        try {
            if (claim.isValid()) {
                claim.release();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The same for all who see each other's claims. */
    String identity() {
        return identity;
    }

    /** Whether this process has just become the one to run the driver, which it stays. */
    boolean claimDriver() throws IOException {
        return claim(DRIVER) != null;
    }

    /** Returns null if somebody else receives from this stream. */
    @Nullable FileLock claimIpcStream(int stream) throws IOException {
        return claim(IPC_STREAMS + Integer.toUnsignedLong(stream));
    }

    /** Returns null if somebody else receives from this stream. */
    @Nullable FileLock claimUdpStream(String endpoint, int stream) throws IOException {
        long hash = endpoint.hashCode() * 1_000_003L + stream;
        return claim(UDP_STREAMS + (hash & (1L << 56) - 1));
    }

    /** Shared, since a new driver's ids start again while clients of the old one still leave. */
    @Nullable FileLock claimClient(long clientId) throws IOException {
        return file.tryLock(CLIENTS + clientId, 1, true);
    }

    boolean isClientDead(long clientId) throws IOException {
        try (FileLock free = claim(CLIENTS + clientId)) {
            return free != null;
        }
    }

    /** Stops being a user, and removes the files if there is no other. Other claims stay. */
    void leave() throws IOException {
        // Of several who leave together, the last to release this gets it for itself.
        membership.release();
        try (FileLock alone = claim(USERS)) {
            if (alone != null && file.size() == 0) {
                directory.removeFiles();
                file.write(ByteBuffer.allocate(1)); // Tells those who have it open that it is gone.
                directory.removeIfEmpty();
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static @Nullable Claims tryJoin(DriverDirectory directory) throws IOException {
        directory.create();
        var file = FileChannel.open(directory.lockFile(), CREATE, READ, WRITE, NOFOLLOW_LINKS);
        Claims claims = null;
        try {
            FileLock membership = file.tryLock(USERS, 1, true);
            if (membership != null && file.size() == 0) {
                claims = new Claims(directory, file, membership);
            }
            return claims;
        } finally {
            if (claims == null) {
                file.close();
            }
        }
    }

    private @Nullable FileLock claim(long position) throws IOException {
        try {
            return file.tryLock(position, 1, false);
        } catch (OverlappingFileLockException _) {
            return null; // This JVM has it.
        }
    }
}
