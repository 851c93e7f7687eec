package io.ubswitch.perf.compare;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of work, who does it, and how well the product should.
 *
 * @param starters the product first
 */
record Row(String name, String work, Map<Entrant, Contender.Starter> starters, List<Goal> goals) {
    static Row of(String name, String work, Contender.Starter product) {
        return new Row(name, work, Map.of(Entrant.UBSWITCH, product), List.of());
    }

    Row beside(Entrant peer, Contender.Starter starter) {
        Map<Entrant, Contender.Starter> more = new EnumMap<>(starters);
        more.put(peer, starter);
        return new Row(name, work, more, goals);
    }

    Row aiming(@Nullable Entrant peer, Metric metric, Goal.Bound bound, double limit) {
        var goal = new Goal(peer, metric, bound, limit);
        return new Row(
                name, work, starters, Stream.concat(goals.stream(), Stream.of(goal)).toList());
    }
}
