package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.TwoHosts;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Nth24;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real daemon is offered ten times what a paced port carries, by a sender without credits. */
@Tag("long")
class OverloadTest {
    private static final int SECONDS = Integer.getInteger("ubswitch.overload.seconds", 60);
    private static final int FRAME_BYTES = 1000;
    private static final int CARRIED_PER_SECOND = 500;
    private static final int OFFERED_PER_SECOND = 10 * CARRIED_PER_SECOND;
    private static final long QUEUE_LIMIT = 256 << 10;
    private static final String ALLOCATED = "ubswitch_forwarding_allocated_bytes_total";
    private static final String RESIDENT = "process_resident_memory_bytes";

    private final int[] arrivalsBySecond = new int[SECONDS];
    private final ByteBuffer arrival = ByteBuffer.allocate(2 * FRAME_BYTES);
    private long arrivals;
    private TwoHosts hosts;
    private HostPort metrics;
    private DatagramChannel sender;
    private DatagramChannel receiver;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void goodputHoldsAndEveryMissingFrameIsCounted(@TempDir Path directory) throws Exception {
        try (Lab lab = Lab.open();
                var a = DatagramChannel.open();
                var b = DatagramChannel.open()) {
            sender = a.bind(new InetSocketAddress("127.0.0.1", 0));
            receiver = b.bind(new InetSocketAddress("127.0.0.1", 0));
            receiver.configureBlocking(false);
            LabSwitch daemon = lab.onFreePorts(free -> start(lab, free));
            String logAtStart = daemon.process().errors();
            var offering = new FutureTask<>(this::offer);
            Thread.ofPlatform().daemon().start(offering);

            Thread.sleep(Duration.ofSeconds(SECONDS / 2));
            String warm = scrape();
            askUntilDone(daemon, directory, offering);
            String last = scrape();

            long offered = offering.get();
            await().atMost(PATIENCE).untilAsserted(() -> assertAllAreCounted(daemon, offered));
            for (int quarter = 0; quarter < 4; quarter++) {
                int[] seconds =
                        Arrays.copyOfRange(
                                arrivalsBySecond,
                                SECONDS * quarter / 4,
                                SECONDS * (quarter + 1) / 4);
                Arrays.sort(seconds);
                assertThat(seconds[seconds.length / 2])
                        .as("frames in the median second of quarter %d", quarter)
                        .isBetween(CARRIED_PER_SECOND * 8 / 10, CARRIED_PER_SECOND * 11 / 10);
            }
            assertThat(value(last, ALLOCATED) - value(warm, ALLOCATED)).isLessThan(offered);
            assertThat(value(last, RESIDENT) - value(warm, RESIDENT)).isLessThan(32 << 20);
            assertThat(daemon.process().errors().substring(logAtStart.length()).lines())
                    .hasSizeLessThan(3);
        }
    }

    private LabSwitch start(Lab lab, FreePorts free) throws IOException {
        metrics = free.address("metrics");
        hosts =
                new TwoHosts(
                        new Host("a", 0x101, addressOf(sender), free.address("a")),
                        new Host("b", 0x202, addressOf(receiver), free.address("b")));
        String paced =
                "name: b, rate: %dkbit, queue-limit: %d,"
                        .formatted(CARRIED_PER_SECOND * FRAME_BYTES * 8 / 1000, QUEUE_LIMIT);
        String ports = hosts.switchSettings(PortType.RAW).replace("name: b,", paced);
        return lab.startSwitch("sw", "metrics: " + metrics + "\n" + ports);
    }

    private static HostPort addressOf(DatagramChannel channel) {
        return HostPort.parse("" + channel.socket().getLocalPort());
    }

    /** Sends and receives on one thread, and returns how many frames it has sent. */
    private long offer() throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(FRAME_BYTES);
        var bytes = MemorySegment.ofBuffer(frame);
        Lph.write(bytes, 0, 0, Cfg.CNA24, 0, Plength.encode(FRAME_BYTES - Lph.LENGTH));
        Nth24.write(bytes, Lph.LENGTH, 0x101, 0x202, 0, 0, 0, Nth24.NLP_CTPH);
        sender.connect(Host.resolve(hosts.a().peer()));
        long sent = 0;
        long startNs = System.nanoTime();
        for (long ms = 0; ms < SECONDS * 1000L; ms = (System.nanoTime() - startNs) / 1_000_000) {
            for (; sent < ms * OFFERED_PER_SECOND / 1000; sent++) {
                sender.write(frame.clear());
            }
            arrivalsBySecond[(int) (ms / 1000)] += receive();
            LockSupport.parkNanos(1_000_000);
        }
        return sent;
    }

    private int receive() throws IOException {
        int count = 0;
        while (receiver.receive(arrival.clear()) != null) {
            assertThat(arrival.position()).isEqualTo(FRAME_BYTES);
            count++;
        }
        arrivals += count;
        return count;
    }

    private void askUntilDone(LabSwitch daemon, Path directory, Future<?> offering)
            throws Exception {
        do {
            assertThat(Namespace.status(daemon, "b").queuedBytes())
                    .isLessThanOrEqualTo(QUEUE_LIMIT);
            assertThat(scrape()).containsPattern("port=\"b\",reason=\"queue_full\",?} [1-9]");
            String line = "ubswitch --run-dir " + daemon.runDir() + " drops";
            try (var command = new LabCommand(directory, line)) {
                assertThat(command.finish()).as(command.err()).isZero();
                assertThat(command.out()).contains("queue_full");
            }
            Thread.sleep(Duration.ofSeconds(2));
        } while (!offering.isDone());
    }

    private void assertAllAreCounted(LabSwitch daemon, long offered) throws IOException {
        receive();
        PortStatus in = Namespace.status(daemon, "a");
        PortStatus out = Namespace.status(daemon, "b");
        assertThat(in.socketDrops() + out.droppedFrames() + out.txFrames()).isEqualTo(offered);
        assertThat(arrivals + droppedAtTheReceiver()).isEqualTo(out.txFrames());
    }

    /** This test's own socket overflows if its JVM stalls. */
    private long droppedAtTheReceiver() throws IOException {
        String port = ":%04X".formatted(receiver.socket().getLocalPort());
        long drops = 0;
        for (String table : new String[] {"/proc/net/udp", "/proc/net/udp6"}) {
            for (String line : Files.readAllLines(Path.of(table))) {
                String[] columns = line.strip().split(" +", -1);
                drops += columns[1].endsWith(port) ? Long.parseLong(columns[12]) : 0;
            }
        }
        return drops;
    }

    private String scrape() throws IOException {
        try (var page = URI.create("http://" + metrics + "/metrics").toURL().openStream()) {
            return new String(page.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static double value(String page, String series) {
        String line = page.lines().filter(it -> it.startsWith(series)).findAny().orElseThrow();
        return Double.parseDouble(line.substring(line.indexOf(' ')));
    }
}
