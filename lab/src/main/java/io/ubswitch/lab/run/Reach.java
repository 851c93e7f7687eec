package io.ubswitch.lab.run;

import static java.util.Objects.requireNonNull;

import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.lab.plan.Task;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the tasks that the tables cannot carry. One with no path would only time out, and one whose
 * frames go round a loop would keep the fabric busy for ever, since CNA headers have no hop limit.
 */
public final class Reach {
    private enum Fate {
        /** On the path being followed. */
        OPEN,
        STRANDS,
        ARRIVES,
        CIRCLES
    }

    private final Tables tables;
    private final Topology topology;

    private Reach(Tables tables) {
        this.tables = tables;
        topology = tables.topology();
    }

    /** Tells the listener the place of each such task, and why. Answers need a way back too. */
    public static void forEachStranded(
            List<Task> tasks, Tables tables, BiConsumer<Integer, String> listener) {
        var reach = new Reach(tables);
        var stranded = new BitSet();
        BiConsumer<Integer, String> once =
                (task, error) -> {
                    if (!stranded.get(task)) {
                        stranded.set(task);
                        listener.accept(task, error);
                    }
                };
        reach.check(tasks, Task::source, Task::destination, once);
        reach.check(tasks, Task::destination, Task::source, once);
    }

    private void check(
            List<Task> tasks,
            ToIntFunction<Task> from,
            ToIntFunction<Task> to,
            BiConsumer<Integer, String> listener) {
        Map<Integer, List<Integer>> byGoal =
                IntStream.range(0, tasks.size())
                        .boxed()
                        .collect(Collectors.groupingBy(task -> to.applyAsInt(tasks.get(task))));
        byGoal.forEach(
                (goal, group) -> {
                    Map<Integer, Fate> fates = new HashMap<>(Map.of(goal, Fate.ARRIVES));
                    for (int task : group) {
                        int start = from.applyAsInt(tasks.get(task));
                        Fate fate = follow(start, goal, fates);
                        if (fate != Fate.ARRIVES) {
                            String problem =
                                    fate == Fate.CIRCLES
                                            ? "the routes from %s to %s form a loop"
                                            : "no route leads from %s to %s";
                            listener.accept(
                                    task,
                                    problem.formatted(topology.name(start), topology.name(goal)));
                        }
                    }
                });
    }

    /** Depth first: a node is seen once on the way down, and judged on the way back. */
    private Fate follow(int start, int goal, Map<Integer, Fate> fates) {
        var stack = new ArrayDeque<>(List.of(start));
        while (!stack.isEmpty()) {
            int node = stack.getLast();
            Fate known = fates.putIfAbsent(node, Fate.OPEN);
            if (known == null) {
                nextHops(node, goal)
                        .filter(next -> !fates.containsKey(next))
                        .forEach(stack::addLast);
                continue;
            }
            stack.removeLast();
            if (known == Fate.OPEN) {
                fates.put(
                        node,
                        nextHops(node, goal)
                                .mapToObj(next -> requireNonNull(fates.get(next)))
                                .map(fate -> fate == Fate.OPEN ? Fate.CIRCLES : fate)
                                .max(Comparator.naturalOrder())
                                .orElse(Fate.STRANDS));
            }
        }
        return requireNonNull(fates.get(start));
    }

    private IntStream nextHops(int node, int goal) {
        Choice choice = tables.choice(node, goal);
        return IntStream.range(0, choice.count())
                .filter(index -> !choice.isDetour(index))
                .map(index -> topology.peer(node, choice.port(index)))
                .filter(next -> next == goal || (next != Topology.NONE && topology.relays(next)));
    }
}
