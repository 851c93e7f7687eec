package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.route.Prefix;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two leaves and two spines, with hosts that send each frame once and never again. */
class DrainTest {
    private static final long TICK_NS = MS / 4;

    private Fabric fabric;
    private List<Bench> leaves;
    private List<Bench> spines;
    private List<Host> hosts;
    private int sent;

    @ParameterizedTest
    @ValueSource(longs = {3, 4})
    void restartingTheSpinesInTurnLosesNoFrame(long seed) {
        build(seed, 1 + (int) seed % 3, seed % 2 == 0 ? 0.05 : 0);

        for (Bench spine : spines) {
            load(3 * MS);
            stop(spine);
            load(3 * MS);
            start(spine);
            loadUntil(new Arrival(spine.core, Runnable::run)::advance);
            loadUntil(_ -> spine.total(PortCounter.TX_FRAMES) > 10);
        }

        assertNothingIsLost();
    }

    @Tag("long")
    @RepeatedTest(30)
    void norDoesItWithOtherSeeds(RepetitionInfo repetition) {
        restartingTheSpinesInTurnLosesNoFrame(4 + repetition.getCurrentRepetition());
    }

    @Test
    void aFrameThatIsBetweenShardsWhenThePeerDrainsTakesAnotherWay() {
        var bench = new Bench();
        bench.shardCount = 2;
        Host source = bench.udpHost();
        Host draining = bench.udpHost();
        Host detour = bench.udpHost();
        bench.start();
        bench.route(Prefix.cna(draining.cna(), 24), Map.of(draining, 1, detour, 2));

        source.send(frame().to(draining.cna()));
        draining.askToBeAvoided();
        bench.run(200 * MS);

        assertThat(draining.received).isEmpty();
        assertThat(detour.received).hasSize(1);
        bench.assertAtRest();
    }

    @Test
    void aSpineThatJustClosesItsLinksLosesFrames() {
        build(1, 1, 0);
        load(3 * MS);

        close(spines.getFirst());
        load(3 * MS);

        fabric.run(500 * MS);
        assertThat(hosts.getLast().received.size()).isLessThan(sent);
    }

    @Test
    void aSpineGetsNoTrafficUntilAllItsLinksAreUp() {
        build(1, 1, 0);
        Bench spine = spines.getFirst();
        stop(spine);
        spine.hosts.getLast().setFaults(1);

        start(spine);
        var arrival = new Arrival(spine.core, Runnable::run);
        load(10 * MS);

        assertThat(uplink(0, 0).port().isUp()).isTrue();
        assertThat(uplink(0, 0).port().drainState()).isEqualTo(DrainState.PEER);
        assertThat(spine.total(PortCounter.RX_FRAMES)).isZero();
        assertThat(arrival.advance(Arrival.LIMIT_NS - 1)).isFalse();
        assertThat(arrival.advance(Arrival.LIMIT_NS)).isTrue();
        fabric.run(MS);
        assertThat(uplink(0, 0).port().drainState()).isEqualTo(DrainState.NONE);
    }

    @Test
    void bothEndsAvoidADrainedLinkUntilItIsUpAgain() {
        build(1, 2, 0);
        load(3 * MS);
        Host drained = uplink(0, 0);
        leaves.getLast().route(Prefix.cna(hosts.getFirst().cna(), 24), uplink(1, 1));

        setDrained(drained, true);
        loadUntil(_ -> drained.port().drainState() == DrainState.DRAINED);
        long frames = drained.port().counters().get(PortCounter.TX_FRAMES);
        load(3 * MS);

        assertThat(drained.port().isUp()).isTrue();
        assertThat(drained.otherEnd.port().drainState()).isEqualTo(DrainState.PEER);
        assertThat(drained.port().counters().get(PortCounter.TX_FRAMES)).isEqualTo(frames);
        setDrained(drained, false);
        load(3 * MS);
        assertThat(drained.otherEnd.port().drainState()).isEqualTo(DrainState.NONE);
        assertThat(drained.port().counters().get(PortCounter.TX_FRAMES)).isGreaterThan(frames);
        assertNothingIsLost();
    }

    @Test
    void aDrainedPortCarriesWhatHasNoOtherWayAndSaysSo() {
        build(1, 2, 0);
        Host only = hosts.getLast();

        setDrained(only, true);
        load(3 * MS);
        fabric.run(50 * MS);

        assertThat(only.port().drainState()).isEqualTo(DrainState.DRAINING);
        assertNothingIsLost();
        assertThat(only.port().drainState()).isEqualTo(DrainState.DRAINED);
    }

    @Test
    void aDepartureWaitsUntilItsPeersHaveAnotherWay() {
        build(1, 1, 0);
        Prefix far = Prefix.cna(hosts.getLast().cna(), 24);
        leaves.getFirst().route(far, uplink(0, 0));
        Bench spine = spines.getFirst();
        var departure = new Departure(spine.core, spine.core.ports(), Runnable::run);

        loadUntil(elapsedNs -> departure.advance(elapsedNs) || elapsedNs > 10 * MS);
        leaves.getFirst().route(far, uplink(0, 0), uplink(0, 1));
        loadUntil(departure::advance);
        close(spine);
        start(spine);

        assertNothingIsLost();
    }

    @Test
    void aDepartureWaitsForADeafPeerOnlySoLong() {
        build(1, 1, 0);
        Host deaf = hosts.getLast();
        deaf.isPaused = true;
        load(MS);

        var departure = new Departure(leaves.getLast().core, List.of(deaf.port()), Runnable::run);

        assertThat(departure.advance(Departure.LIMIT_NS - 1)).isFalse();
        assertThat(departure.advance(Departure.LIMIT_NS)).isTrue();
        assertThat(departure.unfinished()).containsExactly(deaf.port());
    }

    private void build(long seed, int shards, double faultRate) {
        fabric = new Fabric(seed);
        leaves = List.of(new Bench(fabric), new Bench(fabric));
        spines = List.of(new Bench(fabric), new Bench(fabric));
        hosts = leaves.stream().map(Bench::udpHost).toList();
        for (Bench leaf : leaves) {
            spines.forEach(leaf::trunkTo);
        }
        // These are a little too slow for the bursts, so the spines always hold frames.
        spines.forEach(spine -> spine.hosts.forEach(end -> end.queues = Bench.paced(40_000_000)));
        fabric.switches.forEach(bench -> bench.shardCount = shards);
        fabric.start();
        spines.forEach(this::route);
        for (int leaf = 0; leaf < 2; leaf++) {
            Prefix far = Prefix.cna(hosts.get(1 - leaf).cna(), 24);
            leaves.get(leaf).route(far, uplink(leaf, 0), uplink(leaf, 1));
            uplink(leaf, 0).setFaults(faultRate);
            uplink(leaf, 1).setFaults(faultRate);
        }
    }

    private Host uplink(int leaf, int spine) {
        return leaves.get(leaf).hosts.get(1 + spine);
    }

    private void route(Bench spine) {
        for (int leaf = 0; leaf < 2; leaf++) {
            spine.route(Prefix.cna(hosts.get(leaf).cna(), 24), spine.hosts.get(leaf));
        }
    }

    private void stop(Bench spine) {
        loadUntil(new Departure(spine.core, spine.core.ports(), Runnable::run)::advance);
        close(spine);
    }

    private static void close(Bench spine) {
        spine.core.ports().forEach(port -> port.link().close());
    }

    private void start(Bench spine) {
        spine.assemble();
        route(spine);
    }

    private static void setDrained(Host host, boolean isDrained) {
        host.isDrained = isDrained;
        host.reconfigure();
    }

    private void load(long durationNs) {
        loadUntil(elapsedNs -> elapsedNs >= durationNs);
    }

    private void loadUntil(LongPredicate isOver) {
        for (long startNs = fabric.nowNs; !isOver.test(fabric.nowNs - startNs); ) {
            assertThat(fabric.nowNs - startNs).isLessThan(Departure.PEERS_LIMIT_NS);
            for (int burst = fabric.random.nextInt(4); burst > 0; burst--, sent++) {
                for (int from = 0; from < 2; from++) {
                    Frames frame = frame().rt(2 + sent % 2).entropy(sent % 256).length(700);
                    hosts.get(from).send(frame.serial(sent).to(hosts.get(1 - from).cna()));
                }
            }
            fabric.run(fabric.random.nextInt(4) == 0 ? 3 * TICK_NS : 1);
        }
    }

    private void assertNothingIsLost() {
        fabric.switches.forEach(bench -> bench.hosts.forEach(host -> host.setFaults(0)));
        fabric.run(1000 * MS);
        for (Host host : hosts) {
            assertThat(host.received.stream().map(Frames::serialOf).sorted().toList())
                    .isEqualTo(IntStream.range(0, sent).boxed().toList());
        }
        fabric.switches.forEach(Bench::assertAtRest);
    }
}
