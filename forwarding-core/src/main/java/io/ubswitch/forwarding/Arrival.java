package io.ubswitch.forwarding;

import java.util.List;

/**
 * Keeps traffic away from a switch that has just started, until all its links are up. Otherwise the
 * first neighbour to connect would send it frames for links that are still down.
 */
public final class Arrival {
    /** Some peers may not be running at all. */
    public static final long LIMIT_NS = 2_000_000_000L;

    private final List<SwitchPort> ports;
    private final Standstill standstill;

    /** Begins, before the switch's first duty cycle. */
    public Arrival(Switch core, Standstill standstill) {
        ports = core.ports().stream().filter(port -> port.settings().hasCredits()).toList();
        this.standstill = standstill;
        ports.forEach(port -> port.enter(SwitchPort.Phase.ARRIVING));
    }

    /** Invites the neighbours' traffic if it is time to, and returns whether it has. */
    public boolean advance(long elapsedNs) {
        if (elapsedNs < LIMIT_NS && !ports.stream().allMatch(SwitchPort::isUp)) {
            return false;
        }
        if (!ports.isEmpty()) {
            standstill.run(() -> ports.forEach(SwitchPort::endArrival));
        }
        return true;
    }
}
