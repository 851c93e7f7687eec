package io.ubswitch.daemon;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.status.Syndrome;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.slf4j.LoggerFactory;

/** Keeps a second daemon out of a directory. The kernel lets go when the process dies. */
final class DirectoryLock implements Closeable {
    private static final int MAX_PID_BYTES = 20;

    private final FileChannel file;

    private DirectoryLock(FileChannel file) {
        this.file = file;
    }

    /**
     * Creates the directory if it is missing, for this user alone.
     *
     * @param key the config key that names the directory
     */
    static DirectoryLock acquire(String key, Path directory) throws IOException {
        String holder;
        try {
            createPrivate(directory);
            FileChannel file =
                    FileChannel.open(
                            directory.resolve(key + ".lock"), CREATE, READ, WRITE, NOFOLLOW_LINKS);
            if (file.tryLock() != null) {
                writePid(file);
                return new DirectoryLock(file);
            }
            try (file) {
                holder = describeHolder(file);
            }
        } catch (IOException e) {
            throw new CommandException(
                    Syndrome.DIRECTORY_UNUSABLE,
                    "cannot use %s %s: %s; set '%s' to a directory that this user can write"
                            .formatted(key, directory, FileErrors.reason(e), key),
                    e);
        }
        throw new CommandException(
                Syndrome.DIRECTORY_IN_USE,
                "%s %s is in use by another ubswitchd%s; stop that one, or give this one its own '%s'"
                        .formatted(key, directory, holder, key));
    }

    private static void createPrivate(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory.resolve("..").normalize());
            Files.createDirectories(
                    directory,
                    PosixFilePermissions.asFileAttribute(
                            PosixFilePermissions.fromString("rwx------")));
        }
    }

    /** The pid only improves a message, so a full disk must not stop the start here. */
    private static void writePid(FileChannel file) {
        try {
            file.truncate(0).write(US_ASCII.encode(ProcessHandle.current().pid() + "\n"));
        } catch (IOException e) {
            LoggerFactory.getLogger(DirectoryLock.class).debug("cannot record the pid", e);
        }
    }

    private static String describeHolder(FileChannel file) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_PID_BYTES);
        file.read(bytes);
        String pid = US_ASCII.decode(bytes.flip()).toString().strip();
        return pid.matches("[0-9]+") ? " (pid " + pid + ")" : "";
    }

    /** The file stays: removing it would let two daemons lock two files of one name. */
    @Override
    public void close() throws IOException {
        file.close();
    }
}
