package io.ubswitch.lab.inprocess;

import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Routes;
import io.ubswitch.lab.sim.Simulation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts, slows and restores links. Routes that an engine made follow at once, as if its manager took
 * no time.
 */
final class LinkChanges {
    private final Plan plan;
    private final Tuning tuning;
    private final Simulation simulation;
    private final Fabric fabric;
    private final Set<Cable> cut = new HashSet<>();

    /** Those that are cut, and those that are not up again yet. */
    private final Set<Cable> avoided = new HashSet<>();

    private boolean isRerouteDue;

    LinkChanges(Plan plan, Tuning tuning, Simulation simulation, Fabric fabric) {
        this.plan = plan;
        this.tuning = tuning;
        this.simulation = simulation;
        this.fabric = fabric;
    }

    /** Counts the events' times from now. Those of time 0 are in force when this returns. */
    void begin() {
        for (LinkEvent event : plan.events()) {
            if (event.atNs() == 0) {
                apply(event);
            } else {
                simulation.after(tuning.ticks(event.atNs()), () -> apply(event));
            }
        }
        reroute();
    }

    private void apply(LinkEvent event) {
        Cable cable = fabric.cable(event.port());
        List<Jack> ends =
                List.of(fabric.jack(event.port()), fabric.jack(cable.opposite(event.port())));
        switch (event.kind()) {
            case SLOW_ONE_WAY -> setRate(ends.subList(0, 1), event.bitsPerSecond());
            case SLOW -> setRate(ends, event.bitsPerSecond());
            case CUT -> {
                cut.add(cable);
                ends.forEach(end -> end.setCut(true));
                avoided.add(cable);
                rerouteSoon();
            }
            case RESTORE -> {
                setRate(ends, cable.bitsPerSecond());
                if (cut.remove(cable)) {
                    ends.forEach(end -> end.setCut(false));
                    useOnceUp(cable, ends);
                }
            }
        }
    }

    private void setRate(List<Jack> ends, long bitsPerSecond) {
        ends.forEach(end -> end.outgoing.setTicksPerByte(tuning.ticksPerByte(bitsPerSecond)));
    }

    private void useOnceUp(Cable cable, List<Jack> ends) {
        if (ends.stream().allMatch(end -> end.transmitter().isUp())) {
            avoided.remove(cable);
            rerouteSoon();
        } else if (!cut.contains(cable)) {
            simulation.after(tuning.creditReturnTicks() / 16, () -> useOnceUp(cable, ends));
        }
    }

    /** The changes of one instant share one computation. */
    private void rerouteSoon() {
        isRerouteDue = plan.routes().isEmpty();
        simulation.after(0, this::reroute);
    }

    private void reroute() {
        if (isRerouteDue) {
            isRerouteDue = false;
            fabric.install(Routes.of(plan, avoided));
        }
    }
}
