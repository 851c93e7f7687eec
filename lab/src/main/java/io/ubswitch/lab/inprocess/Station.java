package io.ubswitch.lab.inprocess;

import io.ubswitch.lab.sim.Alarm;
import io.ubswitch.lab.sim.Simulation;

/**
 * A switch or an endpoint. It runs only when a datagram arrives or at the deadline that it gave.
 */
abstract sealed class Station extends Alarm permits SwitchStation, HostStation {
    final Simulation simulation;

    Station(Simulation simulation) {
        this.simulation = simulation;
    }

    /** Takes a datagram, and runs a duty cycle. */
    abstract void receive(int port, Datagram datagram);

    /** Lets something happen to a port's link, and runs a duty cycle. */
    abstract void change(int port, Runnable action);

    final void wake() {
        simulation.ringBy(this, simulation.nowNs());
    }

    final void sleepUntil(long deadlineTicks) {
        simulation.ringBy(this, Math.max(deadlineTicks, simulation.nowNs() + 1));
    }
}
