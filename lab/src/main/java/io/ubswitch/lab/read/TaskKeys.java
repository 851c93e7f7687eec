package io.ubswitch.lab.read;

import io.ubswitch.config.Fields;
import io.ubswitch.config.Values;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.Operation;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.plan.Workload;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The keys of a lab file that give its traffic: a pattern, or a list of tasks. */
final class TaskKeys {
    private static final List<String> WORKLOAD_KEYS = List.of("size", "pattern", "op", "priority");
    private static final List<String> TASK_KEYS =
            List.of("from", "to", "size", "op", "priority", "id", "phase", "after", "delay");

    /** Of the tasks that name no phase. No name is empty, so nothing can wait for them. */
    private static final String NO_PHASE = "";

    private final Draft draft;
    private final Map<String, Integer> phaseNumbers = new LinkedHashMap<>();
    private final Set<Integer> phasesWithTasks = new HashSet<>();
    private final List<Fields> entries = new ArrayList<>();

    TaskKeys(Draft draft) {
        this.draft = draft;
    }

    void read(Fields lab) {
        if (lab.has("workload") && lab.has("tasks")) {
            lab.fault("tasks", "a lab has 'workload' or 'tasks'; remove one");
        } else if (lab.has("workload")) {
            lab.within("workload", WORKLOAD_KEYS).ifPresent(this::readWorkload);
        } else if (!draft.isWorkloadReplaced()) {
            lab.forEach("tasks", TASK_KEYS, Amounts.MAX_TASKS, this::readTask);
            checkPhases();
        }
    }

    private void readWorkload(Fields fields) {
        fields.require("pattern", "all-to-all");
        long bytes = fields.value("size", Amounts::size).orElse(Workload.USUAL.bytes());
        Operation operation = operation(fields);
        int priority = priority(fields);
        fields.value("pattern", text -> Amounts.choice(text, Workload.Pattern.class))
                .ifPresent(
                        pattern ->
                                LabFile.attempt(
                                        fields,
                                        "pattern",
                                        () ->
                                                draft.addWorkload(
                                                        new Workload(
                                                                pattern, bytes, operation,
                                                                priority))));
    }

    private void readTask(Fields fields) {
        fields.require("from", "h1");
        fields.require("to", "h2");
        fields.require("size", "1MiB");
        Optional<Integer> from = fields.value("from", draft::host);
        Optional<Integer> to = fields.value("to", draft::host);
        int id = fields.value("id", Amounts::count).orElse(draft.tasks().size());
        long bytes = fields.value("size", Amounts::size).orElse(0L);
        Operation operation = operation(fields);
        int priority = priority(fields);
        int channels = operation.bypasses() ? 1 : draft.finalSettings().get(Settings.CHANNELS);
        var start =
                new Task.Start(
                        numberOf(fields.value("phase", Values::name).orElse(NO_PHASE)),
                        fields.values("after", name -> numberOf(Values.name(name))),
                        fields.value("delay", Amounts::time).orElse(0L));
        phasesWithTasks.add(start.phase());
        if (from.isPresent() && to.isPresent()) {
            LabFile.attempt(
                    fields,
                    "to",
                    () -> {
                        draft.addTask(
                                new Task(
                                        id,
                                        from.get(),
                                        to.get(),
                                        bytes,
                                        operation,
                                        priority,
                                        channels,
                                        start));
                        entries.add(fields);
                    });
        }
    }

    private void checkPhases() {
        List<String> names = List.copyOf(phaseNumbers.keySet());
        for (int task = 0; task < entries.size(); task++) {
            for (int phase : draft.tasks().get(task).start().after()) {
                if (!phasesWithTasks.contains(phase)) {
                    entries.get(task)
                            .fault(
                                    "after",
                                    Values.quote(names.get(phase))
                                            + " is the phase of no task; check its spelling");
                }
            }
        }
        draft.checkPhases(names::get, (task, message) -> entries.get(task).fault("after", message));
    }

    private int numberOf(String phase) {
        return phaseNumbers.computeIfAbsent(phase, _ -> phaseNumbers.size());
    }

    private static Operation operation(Fields fields) {
        return fields.value("op", text -> Amounts.choice(text, Operation.class))
                .orElse(Workload.USUAL.operation());
    }

    private static int priority(Fields fields) {
        return fields.value("priority", Values::lane).orElse(Workload.USUAL.priority());
    }
}
