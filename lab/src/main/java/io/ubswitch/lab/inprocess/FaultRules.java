package io.ubswitch.lab.inprocess;

import io.ubswitch.lab.plan.PacketFault;
import io.ubswitch.lab.plan.PacketFault.Direction;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Task;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.wire.FrameParser;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan's packet faults while it runs. They strike only once the workload has started. */
final class FaultRules {
    /** The delay of a frame that is lost. */
    static final long LOST = -1;

    private static final int PSN_MASK = 0xFF_FFFF;

    /** The rules that watch one port. */
    interface AtPort {
        /** Returns the frame's delay in ticks, or {@link #LOST}. */
        long judge(MemorySegment buffer, long offset, int length);
    }

    private final class Rule {
        final PacketFault fault;
        final RandomGenerator random;
        long packets;
        long bytes;
        long lostBytes;

        Rule(PacketFault fault, RandomGenerator random) {
            this.fault = fault;
            this.random = random;
        }

        long strike(int length) {
            bytes += length;
            return switch (fault.effect()) {
                case PacketFault.RandomLoss loss -> random.nextDouble() < loss.chance() ? LOST : 0;
                case PacketFault.SteadyLoss loss -> {
                    boolean isLost = lostBytes + length <= loss.share() * bytes;
                    lostBytes += isLost ? length : 0;
                    yield isLost ? LOST : 0;
                }
                case PacketFault.Script script -> follow(script, packets++ - script.passed());
            };
        }

        private long follow(PacketFault.Script script, long step) {
            if (step < script.lost()) {
                return step < 0 ? 0 : LOST;
            }
            return step - script.lost() < script.delayed() ? tuning.ticks(script.delayNs()) : 0;
        }
    }

    private final Plan plan;
    private final Tuning tuning;
    private final Map<Integer, List<Rule>> rulesByNode = new HashMap<>();
    private final Map<Integer, List<Rule>> rulesBySource = new HashMap<>();
    private final BitSet targetedTasks = new BitSet();
    private final Map<Integer, Integer> jettyByTask = new HashMap<>();
    private final Map<Long, Integer> firstPsns = new HashMap<>();
    private final boolean needsPsns;
    private final FrameParser parser = new FrameParser();
    private @Nullable IntPredicate isRunning;
    private long lostCount;

    FaultRules(Plan plan, Tuning tuning, Simulation simulation) {
        this.plan = plan;
        this.tuning = tuning;
        for (PacketFault fault : plan.faults()) {
            boolean isAtSource = fault.node() == PacketFault.FIRST_HOP;
            (isAtSource ? rulesBySource : rulesByNode)
                    .computeIfAbsent(
                            isAtSource ? plan.tasks().get(fault.task()).source() : fault.node(),
                            _ -> new ArrayList<>())
                    .add(new Rule(fault, simulation.newRandom()));
            if (fault.task() != PacketFault.ANY) {
                targetedTasks.set(fault.task());
            }
        }
        needsPsns =
                plan.faults().stream().anyMatch(fault -> fault.match().psn() != PacketFault.ANY);
    }

    /** Such a task needs a Jetty of its own, by which its packets are told from others'. */
    boolean targets(int task) {
        return targetedTasks.get(task);
    }

    void noteJetty(int task, int jettyId) {
        jettyByTask.put(task, jettyId);
    }

    void begin(IntPredicate isTaskRunning) {
        isRunning = isTaskRunning;
    }

    long lostCount() {
        return lostCount;
    }

    /**
     * What watches one end of a link, if anything does.
     *
     * @param port {@link Jack#INNER} for a link within a host
     * @param isEndpoint whether the end is an endpoint's, not a switch's
     */
    Optional<AtPort> at(int node, int port, boolean isEndpoint) {
        List<Rule> rules =
                new ArrayList<>(
                        isEndpoint ? rulesBySource.getOrDefault(node, List.of()) : List.of());
        Stream.of(node, PacketFault.ANY)
                .flatMap(key -> rulesByNode.getOrDefault(key, List.of()).stream())
                .filter(
                        rule ->
                                port != Jack.INNER
                                        && (rule.fault.port() == PacketFault.ANY
                                                || rule.fault.port() == port))
                .forEach(rules::add);
        return rules.isEmpty() && !(isEndpoint && needsPsns)
                ? Optional.empty()
                : Optional.of((buffer, offset, length) -> judge(rules, buffer, offset, length));
    }

    private long judge(List<Rule> rules, MemorySegment buffer, long offset, int length) {
        if (isRunning == null) {
            return 0;
        }
        Sighting frame = Sighting.of(parser, buffer, offset, length);
        if (needsPsns && frame.type() == PacketFault.Type.DATA) {
            firstPsns.putIfAbsent(frame.channelKey(), frame.psn());
        }
        long delayTicks = 0;
        for (Rule rule : rules) {
            if (matches(rule.fault.match(), frame) && isOf(rule.fault.task(), frame, isRunning)) {
                long verdict = rule.strike(length);
                if (verdict == LOST) {
                    lostCount++;
                    return LOST;
                }
                delayTicks += verdict;
            }
        }
        return delayTicks;
    }

    private boolean matches(PacketFault.Match match, Sighting frame) {
        Direction direction =
                frame.type() == PacketFault.Type.DATA ? Direction.FORWARD : Direction.REVERSE;
        return (match.direction() == Direction.ANY || match.direction() == direction)
                && (match.type() == PacketFault.Type.ANY || match.type() == frame.type())
                && match.isLast().orElse(frame.isLast()) == frame.isLast()
                && (match.psn() == PacketFault.ANY || match.psn() == countedPsn(frame));
    }

    private int countedPsn(Sighting frame) {
        Integer first = frame.psn() == Sighting.NONE ? null : firstPsns.get(frame.channelKey());
        return first == null ? Sighting.NONE : (frame.psn() - first) & PSN_MASK;
    }

    /**
     * A packet that names no Jetty counts for every task that runs between its hosts at its
     * priority.
     */
    private boolean isOf(int index, Sighting frame, IntPredicate running) {
        if (index == PacketFault.ANY) {
            return true;
        }
        Task task = plan.tasks().get(index);
        int source = Plan.cnaOf(task.source());
        int destination = Plan.cnaOf(task.destination());
        return running.test(index)
                && frame.serviceLevel() == task.priority()
                && task.operation().bypasses()
                        == (frame.type() == PacketFault.Type.DATA
                                && frame.channel() == Sighting.NONE)
                && ((frame.sourceCna() == source && frame.destinationCna() == destination)
                        || (frame.sourceCna() == destination && frame.destinationCna() == source))
                && (frame.jetty() == Sighting.NONE
                        || frame.jetty() == jettyByTask.getOrDefault(index, Sighting.NONE));
    }
}
