package io.ubswitch.daemon.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the control socket is, and how to reach it when its path is too long for an address. */
public final class SocketFile {
    private static final String NAME = "control.sock";

    /** What fits in {@code sun_path}, with a margin. */
    private static final int MAX_ADDRESS_BYTES = 100;

    /** Binds or connects. */
    public interface Action {
        void run(UnixDomainSocketAddress address) throws IOException;
    }

    private SocketFile() {}

    static Path in(Path runDir) {
        return runDir.resolve(NAME);
    }

    /** A long path is reached through a short symbolic link, which lasts as long as the action. */
    public static void withAddress(Path directory, Action action) throws IOException {
        Path socket = in(directory);
        if (socket.toString().getBytes(UTF_8).length <= MAX_ADDRESS_BYTES) {
            action.run(UnixDomainSocketAddress.of(socket));
            return;
        }
        Path scratch = Files.createTempDirectory("ubswitch");
        Path link = scratch.resolve("d");
        try {
            Files.createSymbolicLink(link, directory.toAbsolutePath());
            action.run(UnixDomainSocketAddress.of(in(link)));
        } finally {
            Files.deleteIfExists(link);
            Files.delete(scratch);
        }
    }
}
