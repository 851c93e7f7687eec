package io.ubswitch.perf.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * All that was measured for one row.
 *
 * @param absences why each of those who have no samples has none
 * @param hasFailed whether one of them broke, as opposed to being missing
 */
record RowResult(
        Row row,
        String machine,
        double turnSeconds,
        Map<Entrant, String> versions,
        Map<Entrant, String> absences,
        boolean hasFailed,
        List<Round> rounds) {

    /** A generator that waits for less of its time than this sets the rate itself. */
    private static final double MIN_HELD_BACK = 0.05;

    List<Round> keptRounds() {
        return rounds.stream().filter(Round::isKept).toList();
    }

    /** Whether the machine gave too few calm rounds, so that others had to count. */
    boolean isDisturbed() {
        return keptRounds().stream().anyMatch(Round::isDisturbed);
    }

    /**
     * Whether the entrant's rate is only a lower bound, since the generator could offer no more.
     */
    boolean isGeneratorBound(Entrant entrant) {
        return row.goals().stream().anyMatch(goal -> goal.metric().isBetterHigh())
                && figure(entrant, Metric.HELD_BACK)
                        .filter(share -> share.median() < MIN_HELD_BACK)
                        .isPresent();
    }

    /** One for each goal. The own relay follows {@code udprelay}, or takes its place. */
    List<Comparison> comparisons() {
        List<Comparison> comparisons = new ArrayList<>();
        boolean hasUdprelay = !absences.containsKey(Entrant.UDPRELAY);
        for (Goal goal : row.goals()) {
            if (goal.peer() != Entrant.UDPRELAY) {
                comparisons.add(new Comparison(this, goal, goal.peer(), true));
            } else if (rounds.isEmpty() || !hasUdprelay) {
                comparisons.add(new Comparison(this, goal, Entrant.OWN_RELAY, true));
            } else {
                comparisons.add(new Comparison(this, goal, Entrant.UDPRELAY, true));
                comparisons.add(new Comparison(this, goal, Entrant.OWN_RELAY, false));
            }
        }
        return comparisons;
    }

    Optional<Spread> figure(Entrant entrant, Metric metric) {
        return Spread.of(
                keptRounds().stream()
                        .map(round -> round.value(entrant, metric))
                        .flatMapToDouble(OptionalDouble::stream));
    }

    /** Taken within each round, where both had much the same machine. */
    Optional<Spread> ratio(Entrant peer, Metric metric) {
        var ratios = DoubleStream.builder();
        for (Round round : keptRounds()) {
            double ours = round.value(Entrant.UBSWITCH, metric).orElse(Double.NaN);
            ratios.add(ours / round.value(peer, metric).orElse(Double.NaN));
        }
        return Spread.of(ratios.build().filter(Double::isFinite));
    }

    /** Steal excuses no loss, so discarded rounds count too. */
    long lostFrames(Entrant entrant) {
        return rounds.stream()
                .mapToLong(round -> (long) round.value(entrant, Metric.LOST).orElse(0))
                .sum();
    }

    /** What a reader of the figures should know, a line for each thing. */
    List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        absences.forEach(
                (entrant, reason) ->
                        remarks.add(entrant.label() + " " + reason.replaceAll("\\s+", " ")));
        for (Entrant entrant : Entrant.values()) {
            if (lostFrames(entrant) > 0) {
                remarks.add("frames lost by " + entrant.label() + ": " + lostFrames(entrant));
            }
        }
        List<String> bound =
                Stream.of(Entrant.values())
                        .filter(this::isGeneratorBound)
                        .map(Entrant::label)
                        .toList();
        if (!bound.isEmpty()) {
            remarks.add(
                    "the generator was the limit for "
                            + String.join(" and ", bound)
                            + ", so the ratio says little; compare CPU time");
        }
        int discarded = rounds.size() - keptRounds().size();
        if (discarded > 0) {
            remarks.add(
                    "%d of %d rounds discarded for steal time%s"
                            .formatted(
                                    discarded,
                                    rounds.size(),
                                    isDisturbed() ? ", and some that count were disturbed" : ""));
        }
        return remarks;
    }
}
