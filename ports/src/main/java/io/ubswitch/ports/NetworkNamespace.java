package io.ubswitch.ports;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Another network namespace. A socket stays in the one that it was made in, whoever uses it.
 *
 * @param file such as {@code /run/netns/NAME} or {@code /proc/PID/ns/net}
 */
public record NetworkNamespace(Path file) {
    /** Makes a socket. */
    public interface Opener<T> {
        T open() throws IOException;
    }

    /** As {@link UdpSocket#open}. */
    public UdpSocket openSocket(InetSocketAddress listen, InetSocketAddress peer, int mtuLimit)
            throws IOException {
        return open(() -> UdpSocket.open(listen, peer, mtuLimit));
    }

    /** Runs the opener in this namespace, which needs CAP_SYS_ADMIN. */
    public <T> T open(Opener<T> opener) throws IOException {
        // A thread of its own goes there, so that none has to find the way back.
        try {
            return CompletableFuture.supplyAsync(
                            () -> enterAndOpen(opener),
                            Thread.ofPlatform().name("namespace")::start)
                    .join();
        } catch (CompletionException wrapped) {
            if (wrapped.getCause() instanceof UncheckedIOException failure) {
                throw new IOException(failure.getMessage(), failure);
            }
            throw wrapped;
        }
    }

    private <T> T enterAndOpen(Opener<T> opener) {
        try {
            enter();
            return opener.open();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure.getMessage(), failure);
        }
    }

    private void enter() throws IOException {
        var libc = new Libc();
        String problem = "cannot enter the network namespace " + file;
        int fd = libc.check(libc.open(file.toString(), Libc.NONBLOCK | Libc.CLOEXEC), problem);
        int result = libc.enterNetworkNamespace(fd);
        libc.close(fd);
        if (result == -Libc.EINVAL) {
            throw new IOException(file + " is not a network namespace; name one in /run/netns");
        }
        libc.check(result, problem);
    }
}
