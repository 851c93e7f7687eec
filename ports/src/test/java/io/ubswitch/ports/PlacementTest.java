package io.ubswitch.ports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** Threads on CPUs, and sockets in namespaces. */
class PlacementTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

    @Test
    void aThreadIsPinnedUntilClosed() throws IOException {
        String before = allowedCpus();
        String first = before.split("[-,]", 2)[0];
        try (var _ = PinnedThread.on(OptionalInt.of(Integer.parseInt(first)))) {
            assertThat(allowedCpus()).isEqualTo(first);
        }
        assertThat(allowedCpus()).isEqualTo(before);
        assertThatIOException()
                .isThrownBy(() -> PinnedThread.on(OptionalInt.of(9000)))
                .withMessageContaining("CPU 9000 is not available");
    }

    @Test
    void aSocketIsMadeInTheOtherNamespace() throws Exception {
        String script =
                "command -v unshare ip >/dev/null && exec unshare -n sh -c 'ip link set lo mtu 1300"
                        + " up && echo && read _'";
        Process holder = new ProcessBuilder("sh", "-c", script).start();
        try {
            assumeTrue(holder.getInputStream().read() >= 0, "needs root, unshare and ip");
            var namespace = new NetworkNamespace(Path.of("/proc/" + holder.pid() + "/ns/net"));
            var peer = new InetSocketAddress("127.0.0.1", 9);
            try (var socket = namespace.openSocket(ANY_PORT, peer, Integer.MAX_VALUE)) {
                assertThat(socket.maxDatagramBytes()).isEqualTo(1272);
            }
        } finally {
            holder.destroy();
        }
    }

    @Test
    void anotherFileIsNoNamespace() {
        var namespace = new NetworkNamespace(Path.of("/dev/null"));
        assertThatIOException()
                .isThrownBy(() -> namespace.openSocket(ANY_PORT, ANY_PORT, 1500))
                .withMessageStartingWith("/dev/null is not a network namespace");
    }

    private static String allowedCpus() throws IOException {
        return Files.readString(Path.of("/proc/thread-self/status"))
                .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
    }
}
