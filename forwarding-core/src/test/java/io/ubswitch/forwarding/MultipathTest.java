package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.PER_FLOW_SHORTEST;
import static io.ubswitch.forwarding.Frames.PER_PACKET;
import static io.ubswitch.forwarding.Frames.PER_PACKET_SHORTEST;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.route.Paths.Path;
import io.ubswitch.forwarding.route.Prefix;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How evenly paths are used, and what happens on them when links fail. */
class MultipathTest {
    private static final int FAR = 0x090000;

    private final Fabric fabric = new Fabric(1);
    private final Bench first = new Bench(fabric);
    private final Host source = first.udpHost();

    @Test
    void flowsSpreadEvenlyAndAgainAtASecondTier() {
        List<Bench> tier = Stream.generate(() -> new Bench(fabric)).limit(4).toList();
        // Each second-tier switch has its hosts on ports of the same names as the first's trunks.
        tier.forEach(Bench::rawHost);
        tier.forEach(bench -> Stream.generate(bench::rawHost).limit(4).forEach(_ -> {}));
        Host[] trunks = tier.stream().map(first::trunkTo).toArray(Host[]::new);
        fabric.start();
        first.route(Prefix.DEFAULT, trunks);
        tier.forEach(
                bench ->
                        bench.route(
                                Prefix.DEFAULT, bench.hosts.subList(1, 5).toArray(Host[]::new)));

        sendFlows(4096, PER_FLOW_SHORTEST);
        for (Host trunk : trunks) {
            assertThat(trunk.port().counters().get(PortCounter.TX_FRAMES))
                    .isCloseTo(1024, withinPercentage(10));
        }

        // Four times the flows, so that each second-tier switch has 4,096.
        tier.forEach(bench -> bench.hosts.forEach(host -> host.received.clear()));
        sendFlows(4 * 4096, PER_FLOW_SHORTEST);
        for (Bench bench : tier) {
            assertThat(bench.hosts.subList(1, 5))
                    .allSatisfy(
                            host ->
                                    assertThat(host.received.size())
                                            .isCloseTo(1024, withinPercentage(10)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {PER_FLOW_SHORTEST, PER_PACKET_SHORTEST})
    void pathsShareByWeight(int rt) {
        List<Host> sinks = Stream.generate(first::rawHost).limit(3).toList();
        fabric.start();
        first.route(
                Prefix.DEFAULT, List.of(new Path(1, 1, 1), new Path(2, 1, 2), new Path(3, 1, 4)));
        sendFlows(70_000, rt);

        assertThat(sinks.get(0).received.size()).isCloseTo(10_000, withinPercentage(3));
        assertThat(sinks.get(1).received.size()).isCloseTo(20_000, withinPercentage(3));
        assertThat(sinks.get(2).received.size()).isCloseTo(40_000, withinPercentage(3));
    }

    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 3})
    void adaptiveChoiceFollowsTheSpeedOfThePorts(int shardCount) {
        Host slow = first.rawHost();
        Host fast = first.rawHost();
        slow.queues = Bench.paced(8_000_000);
        fast.queues = Bench.paced(72_000_000);
        first.isAdaptive = true;
        first.shardCount = shardCount;
        fabric.start();
        first.route(Prefix.DEFAULT, slow, fast);
        source.send(5000, _ -> frame().rt(PER_PACKET_SHORTEST).length(1000).to(FAR));
        fabric.run(560 * MS); // In turn, the slow port would need 2.5 seconds for its half.

        assertThat(slow.received.size() + fast.received.size()).isEqualTo(5000);
        first.assertAtRest();
    }

    @Test
    void adaptiveChoiceTakesADetourOnlyPastAQueue() {
        Host direct = first.rawHost();
        Host detour = first.rawHost();
        direct.queues = Bench.paced(80_000_000);
        first.isAdaptive = true;
        fabric.start();
        first.route(Prefix.DEFAULT, Map.of(direct, 1, detour, 2));

        source.send(5, _ -> frame().rt(PER_PACKET).to(FAR));
        fabric.run(MS);
        assertThat(detour.received).isEmpty();

        source.send(1000, _ -> frame().rt(PER_PACKET).length(1000).to(FAR));
        fabric.run(100 * MS);
        assertThat(detour.received).hasSizeGreaterThan(500);
    }

    @ParameterizedTest(name = "{0} shards")
    @ValueSource(ints = {1, 3})
    void whatWaitedForALinkThatGoesDownTakesAnother(int shardCount) {
        Host failing = first.udpHost();
        Host backup = first.udpHost();
        first.shardCount = shardCount;
        fabric.start();
        first.route(Prefix.DEFAULT, Map.of(failing, 1, backup, 2));
        failing.stalledLanes = 1;
        source.send(500, n -> frame().length(1000).serial(n).to("10.0.0.1"));
        fabric.run(10 * MS);
        failing.close();
        fabric.run(20 * MS);

        assertThat(Stream.concat(failing.received.stream(), backup.received.stream()))
                .extracting(Frames::serialOf)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.iterate(0, n -> n + 1).limit(500).toList());
        assertThat(backup.received).as("the TTL falls once").allMatch(frame -> frame[18] == 63);
        assertThat(first.drops()).isEmpty();
    }

    @Test
    void aDetourNeverLeadsStraightBack() {
        Host dead = first.udpHost();
        fabric.start();
        dead.close();
        first.route(Prefix.DEFAULT, Map.of(dead, 1, source, 2));
        fabric.run(MS);
        source.send(frame().to(FAR));
        fabric.run(MS);

        assertThat(first.drops()).isEqualTo(Map.of(DropReason.LINK_DOWN, 1L));
    }

    @Test
    void detoursRoundARingOfDeadLinksEnd() {
        List<Bench> ring = List.of(first, new Bench(fabric), new Bench(fabric));
        List<Host> dead = ring.stream().map(Bench::udpHost).toList();
        List<Host> onward =
                Stream.of(0, 1, 2).map(n -> ring.get(n).trunkTo(ring.get((n + 1) % 3))).toList();
        fabric.start();
        for (int n = 0; n < 3; n++) {
            dead.get(n).close();
            ring.get(n).route(Prefix.DEFAULT, Map.of(dead.get(n), 1, onward.get(n), 2));
        }
        fabric.run(MS);
        source.send(frame().to(FAR));
        fabric.run(100 * MS);

        assertThat(ring.stream().mapToLong(bench -> bench.total(PortCounter.TX_FRAMES)).sum())
                .isEqualTo(15);
        assertThat(first.drops()).isEqualTo(Map.of(DropReason.DETOUR_LIMIT, 1L));
    }

    @Test
    void aPortCnaHasItsOwnLinkAndThePrimaryHasBoth() {
        Host portOne = first.udpHost();
        Host portTwo = first.udpHost();
        fabric.start();
        first.route(Prefix.cna(FAR, 16), portOne, portTwo);
        first.route(Prefix.cna(FAR + 1, 24), portOne);
        source.send(10, _ -> frame().rt(PER_PACKET).to(FAR));
        source.send(10, _ -> frame().rt(PER_PACKET).to(FAR + 1));
        fabric.run(MS);
        assertThat(List.of(portOne.received.size(), portTwo.received.size()))
                .containsExactly(15, 5);

        // The other port would refuse that address (§5.3.2.2), so the frame must not fall back.
        portOne.close();
        fabric.run(MS);
        source.send(frame().to(FAR + 1));
        source.send(frame().to(FAR));
        fabric.run(MS);
        assertThat(portTwo.received).hasSize(6);
        assertThat(first.drops()).isEqualTo(Map.of(DropReason.LINK_DOWN, 1L));
    }

    private void sendFlows(int count, int rt) {
        source.send(count, n -> frame().length(24).rt(rt).entropy(n).to(FAR + n / 256));
        fabric.run(200 * MS);
    }
}
