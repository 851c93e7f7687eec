package io.ubswitch.perf.forward;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.TwoHosts;
import io.ubswitch.perf.Invocation;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The generator against a relay whose losses and delays are known. */
class ForwardTest {
    private final List<byte[]> seen = new CopyOnWriteArrayList<>();
    private TwoHosts hosts;
    private DatagramSocket ingress;
    private DatagramSocket egress;

    @BeforeEach
    void openPorts() throws IOException {
        try (var lab = Lab.open()) {
            hosts = lab.onFreePorts(TwoHosts::switched);
        }
        ingress = new DatagramSocket(Host.resolve(hosts.a().peer()));
        egress = new DatagramSocket(Host.resolve(hosts.b().peer()));
    }

    @AfterEach
    void closePorts() {
        ingress.close();
        egress.close();
    }

    @Test
    void countsLossAndDelayAsTheyWere() {
        relay(number -> number % 10 != 0, 2);
        JsonNode row =
                forward("--port-type raw -s 40 --flows 3 --window 4 -D 0.3").rows().getFirst();

        assertThat(row.get("sent").asInt()).isEqualTo(seen.size());
        assertThat(row.get("lost").asInt()).isEqualTo(Math.ceilDiv(seen.size(), 10));
        assertThat(row.get("p50_us").asDouble()).isGreaterThan(2000);
        assertThat(row.get("frames_per_s").asDouble()).isPositive().isLessThan(500);
        assertThat(seen).allMatch(frame -> frame.length == 40);
        assertThat(seen.subList(0, 4))
                .map(frame -> HexFormat.of().formatHex(frame, 4, 14))
                .containsExactly(
                        "00010100020200000000",
                        "00010100020200000100",
                        "00010100020200000200",
                        "00010100020200000000");
    }

    @Test
    void aWindowThatIsLostOpensAgain() {
        relay(number -> number >= 8, 1);
        JsonNode row = forward("--port-type raw --window 8 -D 2").rows().getFirst();
        assertThat(row.get("lost").asInt()).isEqualTo(8);
    }

    @Test
    void aRateIsNotExceeded() {
        relay(_ -> true, 0);
        JsonNode row = forward("--port-type raw --rate 100 -D 0.5").rows().getFirst();
        assertThat(row.get("sent").asInt()).isBetween(1, 50);
        assertThat(row.get("lost").asInt()).isZero();
    }

    /** Timed from when they left, only the frames in the window would be slow: 1 or 2 of 400. */
    @Test
    void aStallShowsInEveryFrameThatWasDueDuringIt() {
        relay(number -> number != 20 || stall(300), 0);
        JsonNode row = forward("--port-type raw --rate 1000 --window 1 -D 0.4").rows().getFirst();
        assertThat(row.get("sent").asInt() + row.get("unsent").asInt()).isEqualTo(400);
        assertThat(row.get("p50_us").asDouble()).isGreaterThan(90_000);
        assertThat(row.get("p99_us").asDouble()).isGreaterThan(280_000);
    }

    @Test
    void aSearchStopsAtTheRateItWasGiven() {
        relay(_ -> true, 0);
        Invocation run = forward("--port-type raw --search --rate 100 -D 0.1 -s 64,99");
        assertThat(run.err()).contains("99 bytes at 100 frames/s: no loss");
        assertThat(run.rows())
                .hasSize(2)
                .allSatisfy(
                        row -> {
                            assertThat(row.get("frames_per_s").asDouble()).isEqualTo(100);
                            assertThat(row.get("limit").asString()).isEqualTo("rate");
                        });
    }

    @Test
    void aMixCrossesANarrowLinkOnAllLanes() {
        Invocation run =
                Invocation.of(
                        "forward --local --direct --mix 64:3,4200 --lanes 16 --mtu 1500"
                                + " --no-offload -D 0.1 --warmup 0 --json");
        assertThat(run.status()).as(run.err()).isZero();
        JsonNode row = run.rows().getFirst();
        assertThat(row.get("bytes").asInt()).isEqualTo(1098);
        assertThat(row.get("lost").asInt()).isZero();
    }

    @Test
    void silenceEndsTheRun() {
        Invocation run = forward("--port-type raw -D 100");
        assertThat(run.err()).contains("no frame came from " + hosts.b().peer(), "routes 0x000202");
        assertThat(run.status()).isOne();
    }

    private static boolean stall(long ms) {
        long endNs = System.nanoTime() + ms * 1_000_000;
        while (System.nanoTime() < endNs) {
            LockSupport.parkNanos(endNs - System.nanoTime());
        }
        return true;
    }

    private Invocation forward(String flags) {
        Host a = hosts.a();
        Host b = hosts.b();
        return Invocation.of(
                "forward --json --warmup 0 --source %s --ingress %s --egress %s --sink %s --dcna 0x202 %s"
                        .formatted(a.listen(), a.peer(), b.peer(), b.listen(), flags));
    }

    private void relay(IntPredicate passes, long delayMs) {
        Thread.ofPlatform().daemon().start(() -> relayUntilClosed(passes, delayMs));
    }

    private void relayUntilClosed(IntPredicate passes, long delayMs) {
        try {
            for (int number = 0; ; number++) {
                var packet = new DatagramPacket(new byte[2048], 2048);
                ingress.receive(packet);
                seen.add(Arrays.copyOf(packet.getData(), packet.getLength()));
                if (passes.test(number)) {
                    Thread.sleep(delayMs);
                    packet.setSocketAddress(Host.resolve(hosts.b().listen()));
                    egress.send(packet);
                }
            }
        } catch (IOException | InterruptedException _) {
            // The test is over.
        }
    }
}
