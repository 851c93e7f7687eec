package io.ubswitch.lab.inprocess;

import static java.util.Objects.requireNonNull;

import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One end of a link, from which a node makes its port. */
final class Jack {
    /** The port number of both ends of the link between an endpoint and its own switch. */
    static final int INNER = -1;

    final Port port;
    final Wire outgoing;
    final Wire incoming;

    private final Simulation simulation;
    private final Optional<LinkSettings> settings;
    private final Optional<FaultRules.AtPort> faults;
    private final Transmitter.Traffic traffic;
    private @Nullable Transmitter transmitter;
    private @Nullable Station station;
    private int index;

    /** Without settings, the link is a raw one. */
    Jack(
            Port port,
            Wire outgoing,
            Wire incoming,
            Optional<LinkSettings> settings,
            Optional<FaultRules.AtPort> faults,
            Simulation simulation,
            Transmitter.Traffic traffic) {
        this.port = port;
        this.outgoing = outgoing;
        this.incoming = incoming;
        this.settings = settings;
        this.faults = faults;
        this.simulation = simulation;
        this.traffic = traffic;
    }

    /** Makes the link of the station's port of that index. */
    Link plugInto(Station owner, int ownerIndex, DatagramSink sink, LinkListener listener) {
        station = owner;
        index = ownerIndex;
        incoming.leadTo(owner, ownerIndex);
        Link link =
                settings.isEmpty()
                        ? new RawLink(sink, listener, simulation.memory())
                        : new ReliableLink(
                                settings.get(),
                                sink,
                                listener,
                                simulation.memory(),
                                simulation.newRandom());
        if (link instanceof ReliableLink reliable) {
            outgoing.leadFrom(reliable);
        }
        transmitter = new Transmitter(link, listener, outgoing, simulation, traffic);
        return faults.isEmpty()
                ? transmitter
                : new FaultyLink(transmitter, faults.get(), simulation);
    }

    Transmitter transmitter() {
        return requireNonNull(transmitter);
    }

    long grantedBytes() {
        return settings.map(link -> (long) link.laneCount() * link.laneBytes()).orElse(0L);
    }

    /** The port that it has become, if it is a switch's. */
    Optional<SwitchPort> switchPort() {
        return station instanceof SwitchStation owner
                ? Optional.of(owner.ports().get(index))
                : Optional.empty();
    }

    void take(Consumer<Link> arrival) {
        requireNonNull(station).change(index, () -> arrival.accept(transmitter()));
    }

    void setCut(boolean isCut) {
        requireNonNull(station).change(index, () -> transmitter().setCut(isCut));
    }
}
