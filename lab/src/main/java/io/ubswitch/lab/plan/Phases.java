package io.ubswitch.lab.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Tells which tasks become ready as others end. Tasks are named by their places in the list. */
public final class Phases {
    private static final class Phase {
        final List<Integer> waiters = new ArrayList<>(1);
        int unfinished;

        /** The member to blame for a cycle. */
        int stuckTask;
    }

    private final List<Task> tasks;
    private final Map<Integer, Phase> phases = new HashMap<>();
    private final int[] awaitedPhases;

    public Phases(List<Task> tasks) {
        this.tasks = tasks;
        awaitedPhases = new int[tasks.size()];
        for (Task task : tasks) {
            phases.computeIfAbsent(task.start().phase(), _ -> new Phase()).unfinished++;
        }
        for (int task = 0; task < tasks.size(); task++) {
            for (int number : tasks.get(task).start().after()) {
                Phase phase = phases.get(number);
                if (phase != null) { // One that has no tasks causes no wait.
                    phase.waiters.add(task);
                    awaitedPhases[task]++;
                }
            }
        }
    }

    /**
     * Tasks that each wait for the phase of the next, and the last for the first's; or else none.
     */
    public static List<Integer> findCycle(List<Task> tasks) {
        var phases = new Phases(tasks);
        var ready = new ArrayDeque<Integer>();
        phases.forEachReady(ready::add);
        while (!ready.isEmpty()) {
            phases.onEnded(ready.remove(), ready::add);
        }
        return phases.cycleAmongStuckTasks();
    }

    /** Visits the tasks that wait for nothing. */
    public void forEachReady(IntConsumer visitor) {
        IntStream.range(0, tasks.size()).filter(task -> awaitedPhases[task] == 0).forEach(visitor);
    }

    public void onEnded(int task, IntConsumer onReady) {
        Phase phase = phaseOf(task);
        if (--phase.unfinished == 0) {
            for (int waiter : phase.waiters) {
                if (--awaitedPhases[waiter] == 0) {
                    onReady.accept(waiter);
                }
            }
        }
    }

    private Phase phaseOf(int task) {
        return requireNonNull(phases.get(tasks.get(task).start().phase()));
    }

    private List<Integer> cycleAmongStuckTasks() {
        int task = -1;
        for (int each = tasks.size() - 1; each >= 0; each--) {
            if (awaitedPhases[each] > 0) {
                task = each;
                phaseOf(each).stuckTask = each;
            }
        }
        if (task < 0) {
            return List.of();
        }
        Set<Integer> walk = new LinkedHashSet<>();
        while (walk.add(task)) {
            task =
                    tasks.get(task).start().after().stream()
                            .map(phases::get)
                            .filter(phase -> phase != null && phase.unfinished > 0)
                            .findFirst()
                            .orElseThrow()
                            .stuckTask;
        }
        List<Integer> path = List.copyOf(walk);
        return path.subList(path.indexOf(task), path.size());
    }
}
