package io.ubswitch.perf.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.config.HostPort;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.Invocation;
import io.ubswitch.wire.network.Icrc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A fabric that the test runs: two switches, and between them a relay that can go bad. */
@Tag("long")
class PlantedCorruptionTest {
    private final AtomicBoolean corruptsNext = new AtomicBoolean();

    @Test
    @Timeout(600)
    void oneFlippedBitWithAValidIcrcFailsASoakThatOtherwisePasses() throws IOException {
        try (Lab lab = Lab.open();
                var relay = new DatagramSocket(new InetSocketAddress("127.0.0.1", 0))) {
            relay.setReceiveBufferSize(4 << 20);
            String soak = lab.onFreePorts(ports -> start(lab, ports, relay));

            Invocation clean = Invocation.of(soak + " -D 3");
            assertThat(clean.status()).as(clean.out() + clean.err()).isZero();

            corruptsNext.set(true);
            Invocation spoilt = Invocation.of(soak + " -D 60");

            assertThat(spoilt.status()).as(spoilt.out() + spoilt.err()).isEqualTo(1);
            assertThat(spoilt.rows().getFirst().get("violations").findValuesAsString("check"))
                    .containsOnly("data");
        }
    }

    /** Returns the command that loads it. */
    private String start(Lab lab, FreePorts ports, DatagramSocket relay) throws IOException {
        var command = new StringBuilder("soak --rtp-only --json --seed 1");
        for (int cna = 1; cna <= 2; cna++) {
            HostPort host = ports.address("host" + cna);
            HostPort port = ports.address("port" + cna);
            lab.startSwitch(
                    "s" + cna,
                    """
                    ports:
                      - {name: host, listen: '%s', peer: '%s', lanes: 4}
                      - {name: relay, type: raw, listen: '%s', peer: %d}
                    routes:
                      - {to: %d, via: host}
                      - {to: default, via: relay}
                    """
                            .formatted(
                                    port,
                                    host,
                                    ports.address("raw" + cna),
                                    relay.getLocalPort(),
                                    cna));
            command.append(" --host cna=%d,listen=%s,via=%s".formatted(cna, host, port));
        }
        InetSocketAddress one = ports.socketAddress("raw1");
        InetSocketAddress other = ports.socketAddress("raw2");
        Thread.ofPlatform().daemon().start(() -> pass(relay, one, other));
        return command.toString();
    }

    private void pass(DatagramSocket relay, InetSocketAddress one, InetSocketAddress other) {
        byte[] bytes = new byte[16 << 10];
        MemorySegment heap = MemorySegment.ofArray(bytes);
        MemorySegment frame = Arena.ofAuto().allocate(bytes.length);
        try {
            while (true) {
                var packet = new DatagramPacket(bytes, bytes.length);
                relay.receive(packet);
                int length = packet.getLength();
                if (length > 2000 && corruptsNext.getAndSet(false)) {
                    bytes[length / 2] ^= 1;
                    new Icrc().seal(frame.copyFrom(heap), 0, length);
                    heap.copyFrom(frame);
                }
                packet.setSocketAddress(packet.getSocketAddress().equals(one) ? other : one);
                relay.send(packet);
            }
        } catch (IOException _) {
            // The test has closed the socket.
        }
    }
}
