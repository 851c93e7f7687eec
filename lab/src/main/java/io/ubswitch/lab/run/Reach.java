package io.ubswitch.lab.run;

import static java.util.Objects.requireNonNull;

import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Settings;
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

    private final Plan plan;
    private final boolean hasCuts;
    private final Tables tables;
    private final Topology topology;

    private Reach(Plan plan, Tables tables) {
        this.plan = plan;
        hasCuts = plan.events().stream().anyMatch(event -> event.kind() == LinkEvent.Kind.CUT);
        this.tables = tables;
        topology = tables.topology();
    }

    /** Tells the listener the place of each such task, and why. Answers need a way back too. */
    public static void forEachStranded(
            Plan plan, Tables tables, BiConsumer<Integer, String> listener) {
        var reach = new Reach(plan, tables);
        var stranded = new BitSet();
        BiConsumer<Integer, String> once =
                (task, error) -> {
                    if (!stranded.get(task)) {
                        stranded.set(task);
                        listener.accept(task, error);
                    }
                };
        reach.check(Task::source, Task::destination, once);
        reach.check(Task::destination, Task::source, once);
    }

    private void check(
            ToIntFunction<Task> from,
            ToIntFunction<Task> to,
            BiConsumer<Integer, String> listener) {
        List<Task> tasks = plan.tasks();
        Map<Integer, List<Integer>> byGoal =
                IntStream.range(0, tasks.size())
                        .boxed()
                        .collect(Collectors.groupingBy(task -> to.applyAsInt(tasks.get(task))));
        byGoal.forEach(
                (goal, group) -> {
                    Map<Integer, Fate> fates = new HashMap<>(Map.of(goal, Fate.ARRIVES));
                    var safe = new BitSet();
                    for (int task : group) {
                        int start = from.applyAsInt(tasks.get(task));
                        Fate fate = follow(start, goal, fates);
                        if (mayStray(tasks.get(task)) && straysIntoLoop(start, goal, fates, safe)) {
                            fate = Fate.CIRCLES;
                        }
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

    /** An engine's cheapest routes never loop, wherever a detour ends. */
    private boolean mayStray(Task task) {
        var detours = task.operation().bypasses() ? Settings.ACCESS_DETOURS : Settings.DETOURS;
        return !plan.routes().isEmpty() && (hasCuts || plan.settings().get(detours));
    }

    /**
     * After a detour a frame keeps to the cheapest routes, so these must not loop there either.
     *
     * @param safe the nodes from which no route of any cost leads to a loop; it grows
     */
    private boolean straysIntoLoop(int start, int goal, Map<Integer, Fate> fates, BitSet safe) {
        var seen = new BitSet();
        var open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            int node = open.remove();
            if (node != goal && !safe.get(node) && !seen.get(node)) {
                if (follow(node, goal, fates) == Fate.CIRCLES) {
                    return true;
                }
                seen.set(node);
                nextHops(node, goal, true).forEach(open::add);
            }
        }
        safe.or(seen);
        return false;
    }

    /** Depth first: a node is seen once on the way down, and judged on the way back. */
    private Fate follow(int start, int goal, Map<Integer, Fate> fates) {
        var stack = new ArrayDeque<>(List.of(start));
        while (!stack.isEmpty()) {
            int node = stack.getLast();
            Fate known = fates.putIfAbsent(node, Fate.OPEN);
            if (known == null) {
                nextHops(node, goal, false)
                        .filter(next -> !fates.containsKey(next))
                        .forEach(stack::addLast);
                continue;
            }
            stack.removeLast();
            if (known == Fate.OPEN) {
                fates.put(
                        node,
                        nextHops(node, goal, false)
                                .mapToObj(next -> requireNonNull(fates.get(next)))
                                .map(fate -> fate == Fate.OPEN ? Fate.CIRCLES : fate)
                                .max(Comparator.naturalOrder())
                                .orElse(Fate.STRANDS));
            }
        }
        return requireNonNull(fates.get(start));
    }

    private IntStream nextHops(int node, int goal, boolean withDetours) {
        Choice choice = tables.choice(node, goal);
        return IntStream.range(0, choice.count())
                .filter(index -> withDetours || !choice.isDetour(index))
                .map(index -> topology.peer(node, choice.port(index)))
                .filter(next -> next == goal || (next != Topology.NONE && topology.relays(next)));
    }
}
