package io.ubswitch.endpoint.inspect;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Names an endpoint's socket: by its CNA, with "-2" and so on where live endpoints of other fabrics
 * have that CNA too. A dead endpoint's name is taken over, so a restart keeps its name.
 */
final class SocketName {
    private static final int MAX_NAMESAKES = 999;

    private SocketName() {}

    /** The socket gets its name only once it listens and is private. Returns its path. */
    static Path bind(ServerSocketChannel server, Path directory, String cna) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory, asFileAttribute(fromString("rwx------")));
        }
        // As long as the longest name, so that a path too long for clients is refused here.
        Path draft = directory.resolve(".%016x".formatted(ThreadLocalRandom.current().nextLong()));
        server.bind(UnixDomainSocketAddress.of(draft));
        try {
            Files.setPosixFilePermissions(draft, fromString("rw-------"));
            for (int number = 1; number <= MAX_NAMESAKES; number++) {
                String name = number == 1 ? cna : cna + "-" + number;
                Path socket = directory.resolve(name + SocketDirectory.SUFFIX);
                if (tryClaim(socket, draft)) {
                    return socket;
                }
            }
            throw new IOException(MAX_NAMESAKES + " endpoints there have this CNA already");
        } finally {
            Files.delete(draft);
        }
    }

    private static boolean tryClaim(Path socket, Path draft) throws IOException {
        if (isAbandoned(socket)) {
            Files.deleteIfExists(socket);
        }
        try {
            Files.createLink(socket, draft);
            return true;
        } catch (FileAlreadyExistsException _) {
            return false;
        }
    }

    private static boolean isAbandoned(Path socket) {
        try (var probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            if (Files.readAttributes(socket, BasicFileAttributes.class, NOFOLLOW_LINKS).isOther()) {
                probe.configureBlocking(false);
                probe.connect(UnixDomainSocketAddress.of(socket));
            }
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }
}
