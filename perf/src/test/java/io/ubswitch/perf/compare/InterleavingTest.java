package io.ubswitch.perf.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.perf.cli.WarmUp;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class InterleavingTest {
    private final List<String> events = new ArrayList<>();
    private final Queue<Integer> stolenPerTurn = new ArrayDeque<>();
    private CpuTicks now = new CpuTicks(0, 0);

    @Test
    void contendersTakeTurnsInAnOrderThatRotates() throws IOException {
        List<Round> rounds = run(2, 0, 0, 0, 0);

        assertThat(rounds).hasSize(2).allMatch(Round::isKept);
        assertThat(String.join(" ", events)).isEqualTo("+a a -a +b b -b +b b -b +a a -a");
    }

    @Test
    void stealInOneTurnDiscardsTheRoundAndAddsAnother() throws IOException {
        List<Round> rounds = run(3, 5, 0, 0, 6, 0, 0, 1, 1);

        assertThat(rounds).map(Round::steal).containsExactly(0.05, 0.06, 0.0, 0.01);
        assertThat(rounds).map(Round::isKept).containsExactly(true, false, true, true);
    }

    @Test
    void lastingStealEndsAtTwiceTheRoundsAndIsAdmitted() throws IOException {
        List<Round> rounds = run(3, 50, 0, 10, 0, 40, 0, 0, 0, 20, 0, 30, 0);

        assertThat(rounds)
                .map(Round::isKept)
                .containsExactly(false, true, false, true, true, false);
        RowResult result = Results.of("messages", rounds.toArray(Round[]::new));
        assertThat(result.comparisons().getFirst().cells("x")).contains("no (disturbed)");
    }

    @Test
    void stealIsReadForTheCpusInUseWithoutCountingGuestsTwice() {
        String procStat =
                """
                cpu  111 0 222 3330 4 0 5 600 70 0
                cpu1 1 2 3 4 5 6 7 8 70 0
                cpu2 10 0 20 300 0 0 0 50 0 0
                cpu10 100 0 200 3000 0 0 0 500 0 0
                intr 12 0 0
                """;

        assertThat(CpuTicks.parse(procStat, List.of(1, 2))).isEqualTo(new CpuTicks(416, 58));
        assertThat(Cpus.parseList("0-2,5")).containsExactly(0, 1, 2, 5);
    }

    /** Each turn lasts 100 ticks. */
    private List<Round> run(int wanted, Integer... stolen) throws IOException {
        stolenPerTurn.addAll(List.of(stolen));
        Map<Entrant, Contender> contenders = new EnumMap<>(Entrant.class);
        contenders.put(Entrant.UBSWITCH, new Scripted("a"));
        contenders.put(Entrant.UCX, new Scripted("b"));
        return new Interleaving(wanted, 1).run(contenders, () -> now);
    }

    private final class Scripted implements Contender {
        private final String name;

        Scripted(String name) {
            this.name = name;
        }

        @Override
        public void warmUp(WarmUp warmUp) {}

        @Override
        public void wake() {
            events.add("+" + name);
        }

        @Override
        public Sample measure(long durationNs) {
            events.add(name);
            now = new CpuTicks(now.total() + 100, now.stolen() + stolenPerTurn.remove());
            return Results.sample(Metric.RATE, 1);
        }

        @Override
        public void rest() {
            events.add("-" + name);
        }

        @Override
        public void close() {}
    }
}
