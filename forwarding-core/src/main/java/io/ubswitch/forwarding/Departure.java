package io.ubswitch.forwarding;

import java.util.List;

/**
 * Empties ports whose links are about to close, in the order that loses nothing. First their peers
 * are asked to send another way, while the ports still forward what arrives. Then the ports take no
 * more frames, and deliver those that they have. They stay so until their links are replaced.
 */
public final class Departure {
    /** A peer with no other way may never stop sending. */
    public static final long PEERS_LIMIT_NS = 2_000_000_000L;

    /** The longest that a whole departure takes. */
    public static final long LIMIT_NS = 5_000_000_000L;

    private final Switch core;
    private final List<SwitchPort> ports;
    private final Standstill standstill;
    private boolean isSealed;

    /** Begins. Any one thread may drive this. */
    public Departure(Switch core, List<SwitchPort> ports, Standstill standstill) {
        this.core = core;
        this.ports = List.copyOf(ports);
        this.standstill = standstill;
        enter(SwitchPort.Phase.LEAVING);
    }

    /** Takes the next step if it is due, and returns true once the links may close. */
    public boolean advance(long elapsedNs) {
        if (!isSealed
                && (elapsedNs >= PEERS_LIMIT_NS
                        || ports.stream().allMatch(SwitchPort::isAbandoned))) {
            isSealed = true;
            enter(SwitchPort.Phase.SEALED);
        }
        return isSealed && (elapsedNs >= LIMIT_NS || unfinished().isEmpty());
    }

    /** The ports with frames that are still queued or unacknowledged. */
    public List<SwitchPort> unfinished() {
        return ports.stream().filter(port -> !port.isDelivered()).toList();
    }

    private void enter(SwitchPort.Phase phase) {
        standstill.run(
                () -> {
                    ports.forEach(port -> port.enter(phase));
                    core.settle();
                });
    }
}
