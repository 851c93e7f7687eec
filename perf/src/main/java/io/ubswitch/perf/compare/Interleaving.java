package io.ubswitch.perf.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives the contenders turns until enough rounds were undisturbed, or twice as many were run. */
record Interleaving(int wantedRounds, long turnNs) {
    /** Fewer give no median to speak of, so the calmest disturbed rounds make up this number. */
    private static final int FEWEST_KEPT = 3;

    /** Returns every round, in the order in which they ran. */
    List<Round> run(Map<Entrant, Contender> contenders, CpuTicks.Source ticks) throws IOException {
        List<Map.Entry<Entrant, Contender>> order = new ArrayList<>(contenders.entrySet());
        List<Round> rounds = new ArrayList<>();
        int calmCount = 0;
        while (calmCount < wantedRounds && rounds.size() < 2 * wantedRounds) {
            Round round = play(order, ticks);
            rounds.add(round);
            calmCount += round.isDisturbed() ? 0 : 1;
            // So that a drift of the machine's speed favours nobody.
            Collections.rotate(order, -1);
        }
        IntStream.range(0, rounds.size())
                .boxed()
                .sorted(Comparator.comparingDouble(index -> rounds.get(index).steal()))
                .limit(Math.max(calmCount, Math.min(FEWEST_KEPT, wantedRounds)))
                .toList()
                .forEach(index -> rounds.set(index, rounds.get(index).kept()));
        return rounds;
    }

    private Round play(List<Map.Entry<Entrant, Contender>> order, CpuTicks.Source ticks)
            throws IOException {
        Map<Entrant, Sample> samples = new EnumMap<>(Entrant.class);
        double steal = 0;
        for (Map.Entry<Entrant, Contender> turn : order) {
            Contender contender = turn.getValue();
            contender.wake();
            CpuTicks before = ticks.read();
            samples.put(turn.getKey(), contender.measure(turnNs));
            steal = Math.max(steal, ticks.read().stolenShareSince(before));
            contender.rest();
        }
        return new Round(samples, steal, false);
    }
}
