package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static io.ubswitch.forwarding.observe.Sighting.Kind.DROPPED;
import static io.ubswitch.forwarding.observe.Sighting.Kind.LINK_DOWN;
import static io.ubswitch.forwarding.observe.Sighting.Kind.LINK_UP;
import static io.ubswitch.forwarding.observe.Sighting.Kind.QUEUED;
import static io.ubswitch.forwarding.observe.Sighting.Kind.RECEIVED;
import static io.ubswitch.forwarding.observe.Sighting.Kind.ROUTED;
import static io.ubswitch.forwarding.observe.Sighting.Kind.SENT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.observe.FrameFilter;
import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.forwarding.observe.Sighting;
import io.ubswitch.forwarding.observe.Watch;
import io.ubswitch.forwarding.policy.LaneMaps;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.forwarding.route.Candidate;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.DownCause;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What traces, captures and samples of drops see of a simulated switch. */
class ObservationTest {
    private static final long NO_LIMIT = Watch.Plan.NO_LIMIT;

    private final Bench bench = new Bench();
    private Observatory observatory;

    @Test
    void aRehearsalForetellsWhatTheSwitchDoes() {
        Host in = bench.rawHost();
        Host b = bench.rawHost();
        Host c = bench.rawHost();
        in.partitions = Partitions.holding(List.of(1, 2, 3));
        in.lanes = new LaneMaps(Map.of(1, 5), Map.of(1, 6), Map.of());
        b.partitions = Partitions.holding(List.of(1, 2)).replacing(Partitions.KEEP, 9);
        c.lanes = new LaneMaps(Map.of(), Map.of(), Map.of(0, 2));
        start();
        bench.route(Prefix.cna(0x000300, 16), Map.of(b, 1, c, 2));
        bench.route(Prefix.ipv4(0x0A00_0000, 8), b, c);
        var random = new Random(1);
        Set<DropReason> reasons = EnumSet.noneOf(DropReason.class);

        for (int i = 0; i < 500; i++) {
            byte[] frame = randomFrame(random);
            Sighting end = rehearse(frame).getLast();
            long dropsBefore = end.kind() == DROPPED ? dropsAt(end) : 0;
            in.sendDatagram(frame);
            bench.run(MS);

            if (end.kind() == DROPPED) {
                assertThat(dropsAt(end)).isEqualTo(dropsBefore + 1);
                reasons.add(end.reason());
            } else {
                assertThat(hostAt(end).received.removeLast()).isEqualTo(bytes(end));
            }
        }

        assertThat(bench.hosts).allMatch(host -> host.received.isEmpty());
        assertThat(bench.total(PortCounter.RX_FRAMES)).isEqualTo(500);
        assertThat(reasons).hasSize(5);
    }

    @Test
    void aRehearsalTakesNoFramesTurn() {
        Host in = bench.rawHost();
        Host b = bench.rawHost();
        Host c = bench.rawHost();
        start();
        bench.route(Prefix.cna(0x000300, 16), b, c);
        byte[] frame = frame().rt(Frames.PER_PACKET).to(0x000301);

        for (int i = 0; i < 10; i++) {
            rehearse(frame);
            in.send(frame);
            bench.run(MS);
        }

        assertThat(b.received).hasSize(5);
        assertThat(c.received).hasSize(5);
    }

    @Test
    void namesTheLongestPrefixAndTheStateOfItsPaths() {
        Host in = bench.rawHost();
        Host b = bench.udpHost();
        Host c = bench.rawHost();
        start();
        bench.route(Prefix.DEFAULT, in);
        bench.route(Prefix.cna(0x120000, 8), in);
        bench.route(Prefix.cna(0x123400, 15), Map.of(b, 1, c, 2, in, 3));
        b.close();
        bench.run(MS);

        assertThat(match(0x1235FF).prefix()).isEqualTo(Prefix.cna(0x123400, 15));
        assertThat(match(0x123600).prefix()).isEqualTo(Prefix.cna(0x120000, 8));
        assertThat(match(0x130000).prefix()).isEqualTo(Prefix.DEFAULT);
        assertThat(match(0x1235FF).candidates())
                .containsExactly(
                        new Candidate("p1", 1, 1, "down", false),
                        new Candidate("p2", 2, 1, "up", true),
                        new Candidate("p0", 3, 1, "up", false));
    }

    @Test
    void aFloodIsSampledOnceASecondAndHidesNoOtherReason() {
        Host in = bench.rawHost();
        start();

        for (int tenth = 0; tenth < 35; tenth++) {
            in.send(100, _ -> frame().to(0x999999));
            if (tenth == 15) {
                in.sendDatagram(new byte[] {1, 2, 3});
            }
            bench.run(100 * MS);
        }

        List<Sighting> reports = reports();
        assertThat(reports)
                .filteredOn(each -> each.kind() == DROPPED && each.amount() > 8)
                .hasSize(3);
        assertThat(reports)
                .filteredOn(each -> each.kind() == DROPPED && each.reason() != DropReason.NO_ROUTE)
                .singleElement()
                .satisfies(each -> assertThat(bytes(each)).containsExactly(1, 2, 3));
        assertThat(reports).filteredOn(each -> each.kind() == DROPPED).hasSize(8 + 3 + 1);
    }

    @Test
    void dropsFromAQueueAndLinkEventsAreReportedWithTheirCauses() {
        Host in = bench.rawHost();
        Host out = bench.udpHost();
        start();
        out.stalledLanes = 1;
        reports();

        List<byte[]> sent = in.send(100, n -> frame().length(4000).serial(n).to(out.cna()));
        bench.run(600 * MS);
        out.close();
        bench.run(MS);
        out.restart();
        bench.run(500 * MS);

        List<Sighting> reports = reports();
        assertThat(reports)
                .filteredOn(each -> each.kind() == DROPPED)
                .allMatch(each -> each.port().equals("p1") && each.ingress().equals("p0"))
                .allMatch(each -> each.length() == 4000)
                .extracting(Sighting::reason)
                .containsOnly(DropReason.QUEUE_FULL, DropReason.QUEUE_TIMEOUT);
        assertThat(reports)
                .filteredOn(each -> each.detail() == DropReason.QUEUE_TIMEOUT)
                .first()
                .satisfies(
                        each ->
                                assertThat(bytes(each))
                                        .isEqualTo(
                                                Arrays.copyOf(sent.get(out.received.size()), 256)));
        assertThat(reports.subList(reports.size() - 2, reports.size()))
                .extracting(Sighting::kind)
                .containsExactly(LINK_DOWN, LINK_UP);
        assertThat(reports.get(reports.size() - 2).cause()).isEqualTo(DownCause.PEER_CLOSED);
    }

    @Test
    void framesThatTheKernelRefusesAreSampledWithoutTheirBytes() {
        Host in = bench.rawHost();
        Host out = bench.rawHost();
        start();
        PortSettings usual = out.port().settings();
        bench.setPort(
                out.index,
                new PortSettings(
                        usual.name(),
                        new Refusing(),
                        usual.linkFactory(),
                        0,
                        usual.policy(),
                        usual.queues(),
                        false));
        bench.run(MS);
        reports();
        Watch capture = watch(FrameFilter.ALL, Set.of(DROPPED), false, NO_LIMIT);

        for (int i = 0; i < 10; i++) {
            in.send(frame().length(100).to(out.cna()));
            bench.run(MS);
        }

        List<Sighting> samples = reports();
        assertThat(samples).map(Sighting::amount).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
        assertThat(samples)
                .extracting(
                        Sighting::reason,
                        Sighting::port,
                        Sighting::ingress,
                        Sighting::length,
                        each -> bytes(each).length)
                .containsOnly(tuple(DropReason.SEND_FAILED, "p1", "", 100, 0));
        assertThat(read(capture)).hasSize(10);
        assertThat(bench.total(PortCounter.TX_FRAMES)).isZero();
    }

    @Test
    void aLiveFrameTellsOfItsLaneStepInAValley() {
        Host in = bench.rawHost();
        Host out = bench.rawHost();
        start();
        bench.core.publishUpPorts(BitSet.valueOf(new long[] {0b11}));
        Watch watch = watch(FrameFilter.ALL, Set.of(RECEIVED), true, 1);

        in.send(frame().lane(2).to(out.cna()));
        bench.run(MS);

        assertThat(read(watch))
                .filteredOn(each -> each.kind() == ROUTED)
                .extracting(Sighting::amount, each -> Frames.laneOf(bytes(each)))
                .containsExactly(tuple(1L, 3));
    }

    @Test
    void aRouteIsAManagersUnlessAStaticOneHidesIt() {
        bench.rawHost();
        start();
        var layers = new RouteLayers(bench.core);
        var paths = new Paths(List.of(new Paths.Path(0, 1, 1)));
        Prefix hidden = Prefix.cna(1, 24);
        Prefix visible = Prefix.cna(2, 24);

        layers.changeManaged(Map.of(hidden, paths, visible, paths));
        layers.setStatics(RouteTable.EMPTY.with(hidden, paths));

        assertThat(List.of(hidden, visible, Prefix.DEFAULT))
                .filteredOn(layers::isManaged)
                .containsExactly(visible);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLiveTraceFollowsOnlyItsFrameAcrossShardsAndAQueue(boolean hasLookupThreads) {
        bench.hasLookupThreads = hasLookupThreads;
        Host in = bench.udpHost();
        Host out = bench.udpHost();
        out.queues = Bench.paced(10_000_000);
        bench.shardCount = 2;
        start();
        byte[] frame = frame().length(10_146).to(out.cna());
        in.send(4, _ -> frame);
        bench.run(MS);

        Watch watch = watch(FrameFilter.ALL, Set.of(RECEIVED), true, 1);
        in.send(2, _ -> frame);
        bench.run(200 * MS);

        assertThat(read(watch))
                .extracting(Sighting::kind, Sighting::port)
                .containsExactlyInAnyOrder(
                        tuple(RECEIVED, "p0"),
                        tuple(ROUTED, "p1"),
                        tuple(QUEUED, "p1"),
                        tuple(SENT, "p1"));
        assertThat(watch(FrameFilter.ALL, Set.of(RECEIVED), false, 1)).isNotNull();
        assertThat(observatory.begin(new Watch.Plan(FrameFilter.ALL, Set.of(), true, 1, 1, 1)))
                .isEmpty();
        bench.assertAtRest();
    }

    @Test
    void aCaptureThatNobodyReadsLosesItsOwnFramesOnly() {
        Host in = bench.rawHost();
        Host out = bench.rawHost();
        start();
        Watch watch = watch(FrameFilter.ALL, Set.of(SENT), false, NO_LIMIT);
        List<byte[]> sent = new ArrayList<>();

        for (int burst = 0; burst < 20; burst++) {
            int first = sent.size();
            sent.addAll(in.send(100, n -> frame().length(10_000).serial(first + n).to(out.cna())));
            bench.run(MS);
        }

        assertThat(out.received).hasSize(2000);
        int held = (16 << 20) / 10_000;
        assertThat(watch.lost()).isEqualTo(2000 - held);
        assertThat(read(watch).stream().map(ObservationTest::bytes).toList())
                .containsExactlyElementsOf(sent.subList(0, held));

        byte[] next = frame().length(10_000).serial(7).to(out.cna());
        in.send(next);
        bench.run(MS);
        assertThat(read(watch)).singleElement().matches(each -> Arrays.equals(bytes(each), next));
    }

    @Test
    void aFilterPassesOnlyFramesThatMeetAllOfIt() {
        Host a = bench.rawHost();
        Host b = bench.rawHost();
        start();
        var sixes = new Prefix(Prefix.Family.IPV6, 0xFD00L << 48, 0x100, 120);
        Prefix any = Prefix.DEFAULT;
        Watch byHost =
                watch(new FrameFilter(Set.of(), any, any, sixes, -1), Set.of(DROPPED), false, 9);
        Watch byAll =
                watch(
                        new FrameFilter(
                                Set.of("p0"),
                                Prefix.cna(0x101, 24),
                                Prefix.cna(0x900, 16),
                                any,
                                1 << 3),
                        Set.of(RECEIVED),
                        false,
                        9);

        a.send(frame().serial(1).lane(3).to(0x9FF));
        a.send(frame().serial(2).lane(3).to16(6, 0x900));
        a.send(frame().serial(3).lane(2).to(0x9FF));
        a.send(frame().serial(4).lane(3).to(0xA00));
        b.send(frame().serial(5).lane(3).to(0x9FF));
        a.send(frame().serial(6).lane(3).to("0.9.0.0"));
        a.send(frame().serial(7).to("fd00::1ff"));
        a.send(frame().serial(8).to("fd00::200"));
        a.sendDatagram(new byte[] {0, 0x67});
        bench.run(MS);

        assertThat(read(byAll)).map(each -> Frames.serialOf(bytes(each))).containsExactly(1, 2);
        assertThat(read(byHost)).map(each -> Frames.serialOf(bytes(each))).containsExactly(7);
    }

    private static final class Refusing implements DatagramSink {
        private long datagrams;
        private long bytes;

        @Override
        public void send(MemorySegment buffer, long offset, int length) {
            datagrams++;
            bytes += length;
        }

        @Override
        public void flush() {}

        @Override
        public long failedDatagrams() {
            return datagrams;
        }

        @Override
        public long failedBytes() {
            return bytes;
        }
    }

    private static byte[] randomFrame(Random random) {
        Frames frame =
                frame().rt(2 * random.nextInt(2))
                        .entropy(random.nextInt(256))
                        .priority(random.nextInt(2))
                        .npi(1 + random.nextInt(4))
                        .hops(1 + random.nextInt(8));
        return switch (random.nextInt(6)) {
            case 0 -> frame.to(0x000280 + random.nextInt(512));
            case 1 -> frame.to16(6, 0x0300 + random.nextInt(512));
            case 2 -> frame.blank(10);
            case 3 -> Arrays.copyOf(frame.to(0x000301), 1 + random.nextInt(79));
            default -> frame.to("10.0.0." + random.nextInt(256));
        };
    }

    private void start() {
        bench.start();
        observatory = bench.core.observatory();
        observatory.open(() -> bench.fabric.nowNs, Arena.ofAuto());
    }

    private List<Sighting> rehearse(byte[] frame) {
        return bench.core.tracer(_ -> false).rehearse("p0", MemorySegment.ofArray(frame));
    }

    private Tracer.Match match(int cna) {
        var frame = MemorySegment.ofArray(frame().to(cna));
        return bench.core.tracer(_ -> false).match(bench.core.routes(), "p0", frame).orElseThrow();
    }

    private Host hostAt(Sighting sighting) {
        return bench.hosts.get(Integer.parseInt(sighting.port().substring(1)));
    }

    private long dropsAt(Sighting drop) {
        return hostAt(drop).port().drops().get(drop.reason());
    }

    private List<Sighting> reports() {
        List<Sighting> reports = new ArrayList<>();
        assertThat(observatory.takeReports(each -> reports.add(each.kept()))).isZero();
        return reports;
    }

    private Watch watch(FrameFilter filter, Set<Sighting.Kind> kinds, boolean follows, long count) {
        return observatory
                .begin(new Watch.Plan(filter, kinds, follows, 10_146, count, NO_LIMIT))
                .orElseThrow();
    }

    private static List<Sighting> read(Watch watch) {
        List<Sighting> sightings = new ArrayList<>();
        boolean hasMore = true;
        while (hasMore) {
            hasMore = watch.next(each -> sightings.add(each.kept()));
        }
        return sightings;
    }

    private static byte[] bytes(Sighting sighting) {
        return sighting.bytes().toArray(JAVA_BYTE);
    }
}
