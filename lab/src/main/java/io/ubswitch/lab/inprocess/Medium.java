package io.ubswitch.lab.inprocess;

import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.Link;
import io.ubswitch.ports.Carrier;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** What a run's datagrams cross, and what moves its clock. By default both are simulated. */
public interface Medium {
    Medium SIMULATED = new Medium() {};

    /** The way in for what carriers receive. */
    interface Inlet {
        /** Has the arrival feed the port's link, and then runs the port's node. */
        void take(Port port, Consumer<Link> arrival);
    }

    /** Whether the clock is a real one, on which anything may come late. */
    default boolean isReal() {
        return false;
    }

    /** Whether its carriers were all empty at some moment since this was last asked. */
    default boolean hasRested() {
        return true;
    }

    /** Faster links are not paced. */
    default long topRate() {
        return Long.MAX_VALUE;
    }

    /** What takes datagrams from this end of a cable to the other, unless the simulation does. */
    default Optional<Carrier> carrierAt(Port port) {
        return Optional.empty();
    }

    /** As {@link Simulation#runUntil}. */
    default void runUntil(
            Simulation simulation, Inlet inlet, BooleanSupplier isOver, long mostTicks) {
        simulation.runUntil(isOver, mostTicks);
    }
}
