package io.ubswitch.lab.inprocess;

import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.sim.Alarm;
import io.ubswitch.lab.sim.Simulation;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Notices that frames wait in switches while none has moved for longer than credit takes to return.
 * Endpoints take all that they get, so those frames can only be waiting for each other.
 */
final class DeadlockWatch extends Alarm {
    /** After a pause of the thread, credit may still be on its way at the first of them. */
    private static final int LOOKS_IN_REAL_TIME = 3;

    private final Simulation simulation;
    private final Fabric fabric;
    private final Medium medium;
    private final long shortestTicks;
    private final long longestTicks;
    private final int neededLooks;
    private int stillLooks;
    private long periodTicks;
    private long hopsBefore = -1;
    private List<Port> cycle = List.of();

    DeadlockWatch(Simulation simulation, Fabric fabric, Tuning tuning, Medium medium) {
        this.medium = medium;
        this.simulation = simulation;
        this.fabric = fabric;
        neededLooks = medium.isReal() ? LOOKS_IN_REAL_TIME : 1;
        shortestTicks = tuning.creditReturnTicks();
        longestTicks = Math.max(shortestTicks, tuning.peerTimeoutTicks() / 16);
        simulation.ringBy(this, simulation.nowNs());
    }

    boolean hasStruck() {
        return !cycle.isEmpty();
    }

    /** Ports of which each waits for the next, and the last for the first. */
    List<Port> cycle() {
        return cycle;
    }

    @Override
    protected void ring() {
        boolean isStill = fabric.hops() == hopsBefore;
        hopsBefore = fabric.hops();
        int counted = medium.hasRested() ? 1 : 0;
        stillLooks = isStill ? stillLooks + counted : 0;
        if (stillLooks >= neededLooks && cycle.isEmpty()) {
            cycle = findCycle();
        }
        periodTicks = isStill ? Math.min(2 * periodTicks, longestTicks) : shortestTicks;
        simulation.ringBy(this, simulation.nowNs() + periodTicks);
    }

    /**
     * Goes from one port with a queue to another at its far end, and turns back only if it must.
     */
    private List<Port> findCycle() {
        Map<Integer, List<Port>> stuck =
                fabric.jacks().stream()
                        .filter(
                                jack ->
                                        jack.switchPort()
                                                .filter(
                                                        port ->
                                                                port.counters()
                                                                                .get(
                                                                                        PortCounter
                                                                                                .QUEUED_BYTES)
                                                                        > 0)
                                                .isPresent())
                        .map(jack -> jack.port)
                        .collect(
                                Collectors.groupingBy(
                                        Port::node, TreeMap::new, Collectors.toList()));
        Set<Port> walk = new LinkedHashSet<>();
        Optional<Port> next = stuck.values().stream().map(List::getFirst).findFirst();
        while (next.isPresent() && walk.add(next.get())) {
            Port entry = fabric.cable(next.get()).opposite(next.get());
            next =
                    stuck.getOrDefault(entry.node(), List.of()).stream()
                            .min(Comparator.comparing(entry::equals));
        }
        List<Port> path = List.copyOf(walk);
        return next.map(start -> path.subList(path.indexOf(start), path.size())).orElse(List.of());
    }
}
