package io.ubswitch.endpoint.channel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The checker on simulated members. {@code -Dchannel.seeds=N} runs more seeds. */
class OrderTest {
    private static final int SEEDS = Integer.getInteger("channel.seeds", 40);

    @Test
    void allReadersOfATotallyOrderedChannelSeeOneOrder() {
        int interruptedSequencers = 0;
        int lateSurvivors = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Cluster cluster = new Cluster(seed, true, true).run();

            assertSound(cluster, seed);
            assertThat(cluster.checker.breachOfTotalOrder()).as("seed " + seed).isEmpty();
            List<Cluster.Host> survivors = cluster.survivors();
            for (Cluster.Host host : survivors) {
                assertThat(host.reader.memory.mismatch(survivors.getFirst().reader.memory))
                        .as("seed " + seed)
                        .isEqualTo(-1);
                lateSurvivors += host.index >= 5 ? 1 : 0;
            }
            interruptedSequencers += cluster.interruptedSequencers;
        }
        assertThat(interruptedSequencers).isGreaterThan(SEEDS / 20);
        assertThat(lateSurvivors).isGreaterThan(SEEDS / 2);
    }

    @Test
    void theSequencersDeathCostsNoOtherMember() {
        for (int seed = 0; seed < SEEDS / 2; seed++) {
            var cluster = new Cluster(seed, true, true);
            cluster.isGentle = true;

            assertSound(cluster.run(), seed);
            assertThat(cluster.checker.breachOfTotalOrder()).as("seed " + seed).isEmpty();
            assertThat(cluster.survivors())
                    .as("seed " + seed)
                    .containsAll(cluster.hosts.subList(1, 5));
        }
    }

    @Test
    void withoutTotalOrderEachWritersOrderHoldsAndTheCheckerFindsNoOneOrder() {
        int breaches = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Cluster cluster = new Cluster(seed, false, false).run();

            assertSound(cluster, seed);
            breaches += cluster.checker.breachOfTotalOrder().isPresent() ? 1 : 0;
        }
        assertThat(breaches).isGreaterThan(SEEDS / 2);
    }

    @Test
    void withoutTheMajorityRuleTheCheckerFindsASplit() {
        assertThat(
                        IntStream.range(0, SEEDS)
                                .mapToObj(seed -> new Cluster(seed, true, false).run())
                                .anyMatch(
                                        cluster ->
                                                cluster.checker.breachOfTotalOrder().isPresent()))
                .isTrue();
    }

    @Test
    void theCheckerFindsALostARepeatedAndASwappedPut() {
        for (List<Integer> heard :
                List.of(List.of(0, 2), List.of(0, 0), List.of(1, 0), List.of(1))) {
            var checker = new OrderChecker();
            OrderChecker.Reader reader = checker.newReader();
            reader.memory = Arena.ofAuto().allocate(OrderChecker.PAGES * Pages.BYTES, 8);
            for (int put : heard) {
                reader.memory.set(JAVA_LONG, 8L * put, OrderChecker.valueOf(0, put));
                reader.heard.add(put);
            }

            assertThat(checker.breachOfWriterOrder()).as("%s", heard).isPresent();
        }
    }

    /** Besides order: survivors come to rest, with all of each other's puts, and know it. */
    private static void assertSound(Cluster cluster, int seed) {
        assertThat(cluster.checker.breachOfWriterOrder()).as("seed " + seed).isEmpty();
        for (Cluster.Host writer : cluster.survivors()) {
            assertThat(writer.node.rounds.isRunning()).as("seed " + seed).isTrue();
            assertThat(writer.node.writer.received())
                    .as("seed " + seed)
                    .isEqualTo(writer.node.outbox.mark());
            for (int cna : writer.node.rounds.memberCnas()) {
                assertThat(cluster.hosts.get(cna - 1).reader.countOf(writer.index))
                        .as("seed %d: puts of writer %d at CNA %d", seed, writer.index, cna)
                        .isEqualTo(writer.puts);
            }
        }
    }
}
