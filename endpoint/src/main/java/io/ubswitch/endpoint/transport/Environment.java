package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.network.Network;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.network.PacketStore;
import io.ubswitch.endpoint.support.Events;
import io.ubswitch.endpoint.support.Tally;

/** What all of an endpoint's conduits share. */
public final class Environment {
    public final TransportSettings settings;
    public final Network network;
    public final Tally tally;
    public final Events events;
    public final PacketStore store = new PacketStore();

    /** The time of the present duty cycle. */
    public long nowNs;

    /** For reading a packet that a channel has stored. */
    final Packet storedView;

    public Environment(TransportSettings settings, Network network, Tally tally) {
        this.settings = settings;
        this.network = network;
        this.tally = tally;
        events = new Events(tally);
        storedView = network.newPacketView();
    }
}
