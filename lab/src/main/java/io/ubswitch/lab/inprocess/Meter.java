package io.ubswitch.lab.inprocess;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Timeline;
import io.ubswitch.lab.sim.Alarm;
import io.ubswitch.lab.sim.Simulation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Measures a fabric from the moment of its making. */
final class Meter extends Alarm {
    private final Plan plan;
    private final Tuning tuning;
    private final Simulation simulation;
    private final Fabric fabric;
    private final List<SwitchPort> ports;
    private final Timeline timeline;
    private final long originTicks;

    // What setting up the links and the channels has counted.
    private final Map<Port, Result.Flow> flowsBefore = new HashMap<>();
    private final long hopsBefore;
    private final long receivedBefore;
    private final long marksBefore;
    private final long retransmitsBefore;

    Meter(Plan plan, Tuning tuning, Simulation simulation, Fabric fabric) {
        this.plan = plan;
        this.tuning = tuning;
        this.simulation = simulation;
        this.fabric = fabric;
        ports = fabric.switchPorts();
        timeline = new Timeline(2 * tuning.frameNs());
        originTicks = simulation.nowNs();
        fabric.jacks().forEach(jack -> flowsBefore.put(jack.port, flowSoFar(jack)));
        hopsBefore = fabric.hops();
        receivedBefore = receivedBytes();
        marksBefore = marks();
        retransmitsBefore = retransmits();
        simulation.ringBy(this, ticksAt(timeline.dueNs()));
    }

    /** The lab's time. */
    long nowNs() {
        return tuning.ns(simulation.nowNs() - originTicks);
    }

    /** The simulation's time at a time of the lab. */
    long ticksAt(long timeNs) {
        return originTicks + Math.min(tuning.ticks(timeNs), NO_DEADLINE - originTicks);
    }

    /** Ends with a sample of now. */
    List<Result.Sample> timeline() {
        sample();
        return timeline.samples();
    }

    List<Result.LinkLoad> links() {
        return plan.cables().stream()
                .map(
                        cable ->
                                new Result.LinkLoad(
                                        cable, flowOf(cable.one()), flowOf(cable.other())))
                .toList();
    }

    Result.Totals totals(long injectedLosses) {
        Map<String, Long> drops = new TreeMap<>();
        for (DropReason reason : DropReason.values()) {
            long count =
                    ports.stream().mapToLong(port -> port.drops().get(reason)).sum()
                            + (reason == DropReason.INJECTED ? injectedLosses : 0);
            if (count > 0) {
                drops.put(reason.label(), count);
            }
        }
        return new Result.Totals(
                fabric.hops() - hopsBefore,
                retransmits() - retransmitsBefore,
                marks() - marksBefore,
                drops);
    }

    @Override
    protected void ring() {
        sample();
        simulation.ringBy(this, ticksAt(timeline.dueNs()));
    }

    private void sample() {
        long queued = 0;
        long deepest = 0;
        for (SwitchPort port : ports) {
            long bytes = port.counters().get(PortCounter.QUEUED_BYTES);
            queued += bytes;
            deepest = Math.max(deepest, bytes);
        }
        timeline.add(
                nowNs(), receivedBytes() - receivedBefore, queued, deepest, marks() - marksBefore);
    }

    private long receivedBytes() {
        return fabric.lastHops().stream().mapToLong(jack -> jack.transmitter().bytes()).sum();
    }

    private long marks() {
        return ports.stream().mapToLong(Meter::marksOf).sum();
    }

    private long retransmits() {
        return fabric.hosts().stream().mapToLong(HostStation::retransmits).sum();
    }

    private Result.Flow flowOf(Port port) {
        Result.Flow now = flowSoFar(fabric.jack(port));
        Result.Flow before = requireNonNull(flowsBefore.get(port));
        return new Result.Flow(
                now.frames() - before.frames(),
                now.bytes() - before.bytes(),
                now.busyNs() - before.busyNs(),
                now.marks() - before.marks());
    }

    private Result.Flow flowSoFar(Jack jack) {
        return new Result.Flow(
                jack.transmitter().frames(),
                jack.transmitter().bytes(),
                tuning.ns(jack.outgoing.busyTicks()),
                jack.switchPort().map(Meter::marksOf).orElse(0L));
    }

    private static long marksOf(SwitchPort port) {
        return port.counters().get(PortCounter.MARKED_FRAMES);
    }
}
