package io.ubswitch.daemon.pipeline;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.ReceiveBatch;
import io.ubswitch.ports.UdpSocket;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import net.openhft.affinity.Affinity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded traffic between four hosts with credits, through real threads and sockets. */
class ThreadLayoutsTest {
    private static final int HOSTS = 4;
    private static final int LANES = 2;
    private static final int FIRST_CNA = 0x000201;
    private static final int SERIAL_OFFSET = 20;
    private static final long HOUR_NS = 3_600_000_000_000L;

    private final List<Host> hosts = new ArrayList<>();
    private final ReceiveBatch batch = new ReceiveBatch();
    private final long startNs = System.nanoTime();
    private Pipeline pipeline;

    @AfterEach
    void close() {
        hosts.forEach(host -> host.link.close());
        if (pipeline != null) {
            pipeline.close();
        }
        hosts.forEach(host -> host.socket.close());
    }

    @ParameterizedTest(name = "{0} on {1} threads, seed {2}")
    @CsvSource({"shards, 2, 1", "stages, 2, 2"})
    void flowsKeepTheirOrderAndCreditComesBack(String layout, int threads, long seed)
            throws Exception {
        run(layout, threads, seed, 10_000);
    }

    @Tag("long")
    @ParameterizedTest(name = "{0} on {1} threads, seed {2}")
    @CsvSource({"shards, 1, 4", "shards, 3, 5", "stages, 2, 6", "stages, 4, 7"})
    void theSameForAMillionFrames(String layout, int threads, long seed) throws Exception {
        run(layout, threads, seed, 250_000);
    }

    private void run(String layout, int threads, long seed, int framesEach) throws Exception {
        var random = new Random(seed);
        while (hosts.size() < HOSTS) {
            hosts.add(new Host(hosts.size(), new Random(random.nextLong())));
        }
        pipeline = Pipeline.start(config(layout, threads, ""));
        runUntil(() -> hosts.stream().allMatch(host -> host.link.isUp()));
        runUntil(() -> pipeline.ports().stream().allMatch(PortStatus::up));
        List<Integer> fullCredit = credits();

        // The last host keeps its credit, until that has stopped every sender.
        hosts.getLast().isStalled = true;
        hosts.forEach(host -> host.toSend = framesEach);
        runUntil(() -> hosts.stream().allMatch(Host::lacksCredit));
        runUntil(() -> pipeline.ports().getLast().queuedBytes() > 1_000_000);
        String spare =
                ", {name: spare, type: raw, listen: %d, peer: %d}"
                        .formatted(freePort(), freePort());
        SwitchConfig[] turns = {config(layout, threads, spare), config(layout, threads, "")};
        change(turns[0]);
        hosts.getLast().isStalled = false;
        for (int turn = 1; hosts.stream().anyMatch(host -> host.toSend > 0); turn++) {
            SwitchConfig next = turns[turn % 2];
            var changing = CompletableFuture.runAsync(() -> change(next));
            runUntil(changing::isDone);
            changing.join();
        }

        long unroutable = hosts.stream().mapToLong(host -> host.unroutable).sum();
        long routable = (long) HOSTS * framesEach - unroutable;
        runUntil(() -> hosts.stream().mapToLong(host -> host.received).sum() == routable);
        runUntil(() -> credits().equals(fullCredit) && total(PortStatus::txFrames) == routable);
        for (Host from : hosts) {
            hosts.forEach(to -> assertThat(to.expected[from.index]).isEqualTo(from.sent[to.index]));
        }
        assertThat(total(PortStatus::rxFrames)).isEqualTo(routable + unroutable);
        assertThat(total(port -> port.drops().get("no_route"))).isPositive().isEqualTo(unroutable);
        assertThat(total(PortStatus::droppedFrames)).isEqualTo(unroutable);
        assertThat(total(PortStatus::queuedBytes)).isZero();
        assertThat(pipeline.pipelines())
                .hasSize(threads)
                .allMatch(thread -> thread.busyCycles() > 0);
    }

    /** A file cannot name a CPU twice, but this host may have fewer than the threads. */
    private SwitchConfig config(String layout, int threads, String morePorts) throws Exception {
        String port =
                "{name: p%d, listen: %d, peer: %d, lanes: %d, link-timeout: 1h, failover: off}";
        String text =
                "name: sw\nlayout: %s\nqueue-timeout: off\nports: [%s%s]\nroutes: %s"
                        .formatted(
                                layout,
                                String.join(
                                        ", ",
                                        hosts.stream()
                                                .map(
                                                        host ->
                                                                port.formatted(
                                                                        host.index,
                                                                        host.switchPort,
                                                                        host.ownPort,
                                                                        LANES))
                                                .toList()),
                                morePorts,
                                hosts.stream()
                                        .map(
                                                host ->
                                                        "{to: %d, via: p%d}"
                                                                .formatted(
                                                                        FIRST_CNA + host.index,
                                                                        host.index))
                                        .toList());
        SwitchConfig read = ConfigReader.parse(text, "test");
        int[] cpus = Affinity.getAffinity().stream().toArray();
        return new SwitchConfig(
                read.name(),
                read.cna(),
                read.runDir(),
                read.stateDir(),
                read.metrics(),
                IntStream.range(0, threads).mapToObj(thread -> cpus[thread % cpus.length]).toList(),
                read.layout(),
                read.spin(),
                read.queueTimeout(),
                read.isAdaptive(),
                read.logLevel(),
                read.fabric(),
                read.ports(),
                read.routes());
    }

    private void change(SwitchConfig config) {
        try (var change = pipeline.prepare(config, Map.of())) {
            assertThat(change.apply()).isEmpty();
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }

    private List<Integer> credits() {
        return hosts.stream()
                .flatMap(host -> IntStream.range(0, LANES).mapToObj(host.link::availableCells))
                .toList();
    }

    private long total(ToLongFunction<PortStatus> count) {
        return pipeline.ports().stream().mapToLong(count).sum();
    }

    private void runUntil(BooleanSupplier isDone) {
        long deadlineNs = System.nanoTime() + 60_000_000_000L;
        do {
            assertThat(deadlineNs - System.nanoTime()).as("time left").isPositive();
            hosts.forEach(Host::step);
            LockSupport.parkNanos(20_000);
        } while (!isDone.getAsBoolean());
    }

    private static int freePort() throws IOException {
        try (var socket = new DatagramSocket(new InetSocketAddress("127.0.0.1", 0))) {
            return socket.getLocalPort();
        }
    }

    /** A flow is a sender, a receiver and a lane. The CNA after the last host's has no route. */
    private final class Host implements LinkListener {
        final int index;
        final int ownPort = freePort();
        final int switchPort = freePort();
        final UdpSocket socket;
        final ReliableLink link;
        final int[][] sent = new int[HOSTS + 1][LANES];
        final int[][] expected = new int[HOSTS][LANES];
        private final int[] heldCredit = new int[LANES];
        private final Random random;
        private MemorySegment next;
        int toSend;
        int unroutable;
        int received;
        boolean isStalled;

        Host(int index, Random random) throws IOException {
            this.index = index;
            this.random = random;
            socket =
                    UdpSocket.open(
                            new InetSocketAddress("127.0.0.1", ownPort),
                            new InetSocketAddress("127.0.0.1", switchPort));
            var settings =
                    LinkSettings.defaults(1472, socket.receiveBufferBytes())
                            .withLanes(LANES, 64_000)
                            .withTimeoutNs(HOUR_NS);
            link = new ReliableLink(settings, socket, this, Arena.ofAuto(), new Random(index));
        }

        void step() {
            socket.receive(batch, link);
            for (int lane = 0; lane < LANES && !isStalled; lane++) {
                if (heldCredit[lane] > 0) {
                    link.release(lane, heldCredit[lane]);
                    heldCredit[lane] = 0;
                }
            }
            for (int burst = 0; burst < 200 && toSend > 0; burst++, toSend--) {
                next = next == null ? nextFrame() : next;
                if (!link.canSend(Lph.vl(next, 0), (int) next.byteSize())) {
                    break;
                }
                link.send(next, 0, (int) next.byteSize());
                next = null;
            }
            link.flush(System.nanoTime() - startNs);
        }

        boolean lacksCredit() {
            return next != null
                    && link.availableCells(Lph.vl(next, 0)) * 160L < next.byteSize() + 160;
        }

        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            int lane = Lph.vl(buffer, offset);
            int from = buffer.get(JAVA_INT_UNALIGNED, offset + SERIAL_OFFSET - 4);
            int serial = expected[from][lane]++;
            assertThat(buffer.get(JAVA_INT_UNALIGNED, offset + SERIAL_OFFSET)).isEqualTo(serial);
            assertThat(buffer.get(JAVA_INT_UNALIGNED, offset + length - 4)).isEqualTo(serial);
            heldCredit[lane] += credit;
            received++;
        }

        private MemorySegment nextFrame() {
            int to = random.nextInt(50) == 0 ? HOSTS : random.nextInt(HOSTS);
            int lane = random.nextInt(LANES);
            int length = random.nextInt(32, random.nextInt(4) == 0 ? 4200 : 300);
            var header =
                    ByteBuffer.allocate(length)
                            .putInt(lane << 21 | 7 << 16 | 2 << 14 | Plength.encode(length - 4))
                            .putInt(7, (FIRST_CNA + to) << 8);
            MemorySegment frame = MemorySegment.ofArray(header.array());
            frame.set(JAVA_INT_UNALIGNED, SERIAL_OFFSET - 4, index);
            frame.set(JAVA_INT_UNALIGNED, SERIAL_OFFSET, sent[to][lane]);
            frame.set(JAVA_INT_UNALIGNED, length - 4, sent[to][lane]++);
            unroutable += to == HOSTS ? 1 : 0;
            return frame;
        }
    }
}
