package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static io.ubswitch.deploy.UdpProxy.MAX_DATAGRAM_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.lab.Host;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Nth24;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Random, truncated and oversized datagrams reach a real daemon while it carries a transfer. */
class BadDatagramsTest {
    private interface Sender {
        void send(byte[] datagram) throws IOException;
    }

    private final SplittableRandom random = new SplittableRandom(1);
    private TestFabric fabric;

    @BeforeEach
    void start() throws IOException {
        fabric =
                new TestFabric(
                        "off",
                        wiring -> {
                            wiring.attachEndpointByProxy("a", 0, "mtu: 9000");
                            wiring.attachEndpoint("b", "rate: 400mbit");
                            wiring.attachSocket("c", "type: raw");
                            wiring.attachSocket("d");
                        });
    }

    @AfterEach
    void stop() throws IOException {
        fabric.close();
    }

    @Test
    void eachIsCountedOnceAndHarmsNothing() throws Exception {
        Traffic traffic = fabric.traffic("a", "b").start();
        traffic.awaitPasses(1);
        byte[] linkDatagram = fabric.proxy("a").lastFromHost();

        assertCounted("a", damaged(linkDatagram), fabric.proxy("a")::inject);
        assertCounted("c", damaged(frameForB()), sender("c", "c"));
        assertCounted("d", damaged(linkDatagram), sender("d", "d"));
        int fromStranger = assertCounted("b", damaged(linkDatagram), sender("d", "b"));

        traffic.awaitPasses(2);
        traffic.finish();
        fabric.awaitBalance();
        fabric.awaitLosslessLinks("b");
        assertThat(fabric.status("b").refusedDatagrams())
                .containsEntry("stranger", (long) fromStranger);
        assertThat(fabric.status("c").drops())
                .containsEntry("malformed", fabric.status("c").rxFrames());
        assertThat(fabric.daemon().ports())
                .filteredOn(port -> !port.name().equals("c"))
                .extracting(PortStatus::linkUps)
                .containsExactly(1L, 1L, 0L);
        assertThat(fabric.daemon().process().stop()).isZero();
        assertThat(fabric.daemon().process().errors()).doesNotContain("Exception", "ERROR");
    }

    /** Sends one at a time, so that no socket buffer overflows. Returns how many there were. */
    private int assertCounted(String port, List<byte[]> datagrams, Sender sender)
            throws IOException {
        long count = rejected(port);
        for (byte[] datagram : datagrams) {
            sender.send(datagram);
            long expected = ++count;
            await("port %s counts a datagram of %d bytes".formatted(port, datagram.length))
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(PATIENCE)
                    .until(() -> rejected(port), now -> now == expected);
        }
        return datagrams.size();
    }

    private long rejected(String port) throws IOException {
        PortStatus status = fabric.status(port);
        return status.droppedFrames()
                + status.refusedDatagrams().values().stream().mapToLong(Long::longValue).sum();
    }

    private Sender sender(String socket, String port) {
        var address = Host.resolve(fabric.portAddress(port));
        return datagram -> fabric.socket(socket).send(ByteBuffer.wrap(datagram), address);
    }

    private List<byte[]> damaged(byte[] valid) {
        List<byte[]> datagrams = new ArrayList<>();
        int length = valid.length;
        for (int wrong : new int[] {0, 1, 3, 4, 15, length - 1, length + 1, MAX_DATAGRAM_BYTES}) {
            datagrams.add(Arrays.copyOf(valid, wrong));
        }
        for (int i = 0; i < 50; i++) {
            byte[] noise = new byte[random.nextInt(i % 2 == 0 ? 200 : MAX_DATAGRAM_BYTES)];
            random.nextBytes(noise);
            datagrams.add(noise);
        }
        return datagrams;
    }

    private static byte[] frameForB() {
        byte[] bytes = new byte[64];
        var frame = MemorySegment.ofArray(bytes);
        Lph.write(frame, 0, 0, Cfg.CNA24, 0, Plength.encode(bytes.length - Lph.LENGTH));
        Nth24.write(
                frame,
                Lph.LENGTH,
                TestFabric.cna("c"),
                TestFabric.cna("b"),
                0,
                0,
                0,
                Nth24.NLP_CTPH);
        return bytes;
    }
}
