package io.ubswitch.aeron;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.aeron.CncFileDescriptor;
import io.ubswitch.ports.AeronSettings;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/**
 * Where a media driver keeps its files. An embedded one empties its directory as it starts, so it
 * gets one of its own below the path that a user names.
 *
 * @param isUsual whether the path is one that nobody named, and anybody could have guessed
 */
record DriverDirectory(Path path, boolean isExternal, boolean isUsual) {
    private static final Path SELF = Path.of("/proc/self");

    static DriverDirectory of(AeronSettings settings) throws IOException {
        if (settings.directory() != null) {
            Path path = realPath(settings.directory().toAbsolutePath());
            return new DriverDirectory(path, settings.isExternal(), false);
        }
        String name = "ubswitch-" + Files.getAttribute(SELF, "unix:uid");
        if (!settings.isIpc()) {
            // A driver's sockets are in its own network namespace, so it can serve no other.
            name += "-udp-" + Files.getAttribute(SELF.resolve("ns/net"), "unix:ino");
        }
        return new DriverDirectory(Path.of("/dev/shm", name), false, true);
    }

    /** What Aeron's own tools call the directory. */
    File aeronDirectory() {
        return (isExternal ? path : path.resolve("media-driver")).toFile();
    }

    /** It must outlast a restart of the driver, so it is outside the driver's own directory. */
    Path lockFile() {
        return isExternal ? Path.of(path + ".ubswitch-lock") : path.resolve("ubswitch-lock");
    }

    /** Something that is different for each start of a driver; null if there is none. */
    @Nullable Object generation() throws IOException {
        try {
            Path file = aeronDirectory().toPath().resolve(CncFileDescriptor.CNC_FILE);
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (NoSuchFileException _) {
            return null;
        }
    }

    void create() throws IOException {
        if (isExternal) {
            return;
        }
        Files.createDirectories(
                path,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        if (isUsual && !Files.getOwner(path, NOFOLLOW_LINKS).equals(Files.getOwner(SELF))) {
            throw new IOException(
                    path + " belongs to another user; remove it, or name another directory");
        }
    }

    /** For the last user to call. It removes only what users of the directory made. */
    void removeFiles() throws IOException {
        if (!isExternal) {
            IoUtil.delete(aeronDirectory(), true);
        }
        Files.deleteIfExists(lockFile());
    }

    void removeIfEmpty() throws IOException {
        try {
            if (!isExternal) {
                Files.deleteIfExists(path);
            }
        } catch (FileSystemException _) {
            // It has other files or a new user, or is a mount point.
        }
    }

    /** A JVM must open a lock file only once, however its path is spelt. */
    private static Path realPath(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : realPath(parent).resolve(path.getFileName());
    }
}
