package io.ubswitch.perf.forward;

import static io.ubswitch.lab.Host.resolve;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.TwoHosts;
import io.ubswitch.perf.Invocation;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RelayTest {
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private Host a;
    private Host b;

    @BeforeEach
    void choosePorts() throws IOException {
        try (var lab = Lab.open()) {
            TwoHosts hosts = lab.onFreePorts(TwoHosts::switched);
            a = hosts.a();
            b = hosts.b();
        }
    }

    @AfterEach
    void stop() {
        thread.shutdownNow();
        thread.close();
    }

    @ParameterizedTest
    @EnumSource
    void carriesALoadAfterItsSinkWasClosed(Relay.Mode mode) throws Exception {
        var relay = new Relay(resolve(a.peer()), resolve(b.listen()), mode);
        var _ =
                thread.submit(
                        () -> {
                            try (relay) {
                                relay.run(false);
                            }
                            return null;
                        });
        try (var stranger = new DatagramSocket()) {
            stranger.connect(resolve(a.peer()));
            stranger.send(new DatagramPacket(new byte[3], 3));
            Thread.sleep(20);
            try (var sink = new DatagramSocket(resolve(b.listen()))) {
                sink.setSoTimeout(30_000);
                stranger.send(new DatagramPacket(new byte[] {1, 2, 3}, 3));
                var packet = new DatagramPacket(new byte[4], 4);
                do {
                    sink.receive(packet);
                } while (packet.getData()[0] == 0);
                assertThat(packet.getData()).containsExactly(1, 2, 3, 0);
            }
        }

        Invocation run =
                Invocation.of(
                        "forward --json --warmup 0 -D 0.03 --port-type raw -s 64,1400 --window 32 --source %s --ingress %s --sink %s"
                                .formatted(a.listen(), a.peer(), b.listen()));
        assertThat(run.rows())
                .as(run.err())
                .map(row -> row.get("bytes").asInt())
                .containsExactly(64, 1400);
        assertThat(run.rows()).allMatch(row -> row.get("lost").asInt() == 0);
    }
}
