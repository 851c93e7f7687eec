package io.ubswitch.lab.read;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.PacketFault;
import io.ubswitch.lab.plan.Port;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** Reads a scenario's two files of faults. */
final class ScenarioFaults {
    static final String TASK_FILE = "fault.csv";
    static final String PACKET_FILE = "retrans_fault.csv";

    // The kinds of fault.csv.
    private static final int STEADY_LOSS = 0;
    private static final int DELAY = 1;
    private static final int LOST_RUN = 3;
    private static final int RANDOM_LOSS = 5;

    private final Scenario scenario;
    private final Draft draft;

    ScenarioFaults(Scenario scenario, Draft draft) {
        this.scenario = scenario;
        this.draft = draft;
    }

    void read(boolean isEnabled) throws ConfigException {
        if (isEnabled) {
            scenario.forEachRow(
                    TASK_FILE,
                    "taskId,faultType,dropRate,delay,lowerDataRate,shutdownDropPackets,occasionalDropRate",
                    this::readTaskFault);
        } else if (scenario.has(TASK_FILE)) {
            draft.ignored.add(TASK_FILE + " (UB_FAULT_ENABLE is not true)");
        }
        scenario.forEachRow(
                PACKET_FILE,
                "ruleId,enabled,taskId,nodeId,portId,direction,packetType,psn,lastPacket,dropCount,delayNs,delayCount",
                this::readRule);
    }

    private void readTaskFault(Row row) {
        int id = row.value("taskId", Amounts::count);
        switch (row.value("faultType", text -> Values.integer(text, STEADY_LOSS, RANDOM_LOSS))) {
            case STEADY_LOSS ->
                    add(id, new PacketFault.SteadyLoss(row.value("dropRate", Amounts::percent)));
            case DELAY ->
                    add(
                            id,
                            PacketFault.Script.delayingAll(
                                    row.value("delay", ScenarioFaults::nanoseconds)));
            case LOST_RUN -> add(id, row.value("shutdownDropPackets", ScenarioFaults::lostRun));
            case RANDOM_LOSS ->
                    add(
                            id,
                            new PacketFault.RandomLoss(
                                    row.value("occasionalDropRate", Amounts::percent)));
            default -> draft.events.add(row.value("lowerDataRate", this::slowing));
        }
    }

    private void add(int id, PacketFault.Effect effect) {
        task(TASK_FILE, id)
                .ifPresent(task -> draft.faults.add(PacketFault.atFirstHop(task, effect)));
    }

    private OptionalInt task(String file, int id) {
        OptionalInt task = draft.findTask(id);
        if (task.isEmpty()) {
            draft.ignored.add("%s for task %d (there is no such task)".formatted(file, id));
        }
        return task;
    }

    private LinkEvent slowing(String cell) {
        String[] words = words(cell, "node port Mbps");
        Port port = scenario.port(scenario.node(words[0]), words[1]);
        if (draft.opposite(port).isEmpty()) {
            throw new InvalidValueException(
                    cell, "names a port that has no link; name one of topology.csv");
        }
        return new LinkEvent(0, port, LinkEvent.Kind.SLOW_ONE_WAY, Amounts.rate(words[2] + "Mbps"));
    }

    private static PacketFault.Effect lostRun(String cell) {
        String[] words = words(cell, "first last");
        int first = Values.integer(words[0], 1, Integer.MAX_VALUE);
        return new PacketFault.Script(
                first - 1, Values.integer(words[1], first, Integer.MAX_VALUE) - first + 1L, 0, 0);
    }

    private static String[] words(String cell, String form) {
        String[] words = cell.split("\\s+", -1);
        if (words.length != form.split(" ", -1).length) {
            throw new InvalidValueException(cell, "is not allowed; write '" + form + "'");
        }
        return words;
    }

    private void readRule(Row row) {
        if (!row.value("enabled", Values::flag)) {
            return;
        }
        Optional<Integer> node = unlessAny(row, "nodeId", scenario::node);
        int port =
                unlessAny(
                                row,
                                "portId",
                                text ->
                                        node.isEmpty()
                                                ? Amounts.count(text)
                                                : scenario.port(node.get(), text).number())
                        .orElse(PacketFault.ANY);
        var match =
                new PacketFault.Match(
                        unlessAny(
                                        row,
                                        "direction",
                                        text -> Amounts.choice(text, PacketFault.Direction.class))
                                .orElse(PacketFault.Direction.ANY),
                        unlessAny(
                                        row,
                                        "packetType",
                                        text -> Amounts.choice(text, PacketFault.Type.class))
                                .orElse(PacketFault.Type.ANY),
                        unlessAny(row, "psn", Amounts::count).orElse(PacketFault.ANY),
                        unlessAny(row, "lastPacket", Values::flag));
        // Without the two delay columns, a comment stands in the place of the first.
        boolean hasDelay =
                isNumber(row, "delayCount")
                        || (isNumber(row, "delayNs")
                                && row.optional("delayCount", Function.identity()).isPresent());
        var script =
                new PacketFault.Script(
                        0,
                        row.optional("dropCount", Amounts::count).orElse(0),
                        hasDelay ? row.value("delayCount", Amounts::count) : 0,
                        hasDelay
                                ? row.optional("delayNs", ScenarioFaults::nanoseconds).orElse(0L)
                                : 0);
        unlessAny(row, "taskId", Amounts::count)
                .map(id -> task(PACKET_FILE, id))
                .orElse(OptionalInt.of(PacketFault.ANY))
                .ifPresent(
                        task ->
                                draft.faults.add(
                                        new PacketFault(
                                                task,
                                                node.orElse(PacketFault.ANY),
                                                port,
                                                match,
                                                script)));
    }

    private static boolean isNumber(Row row, String column) {
        return row.optional(column, text -> text.matches("\\d[\\d.,]*")).orElse(false);
    }

    private static <T> Optional<T> unlessAny(Row row, String column, Function<String, T> parser) {
        boolean isAny =
                row.optional(column, text -> text.equals("*") || text.equalsIgnoreCase("any"))
                        .orElse(true);
        return isAny ? Optional.empty() : row.optional(column, parser);
    }

    private static long nanoseconds(String text) {
        return Row.numeric(number -> Amounts.delay(number.endsWith("s") ? number : number + "ns"))
                .apply(text);
    }
}
