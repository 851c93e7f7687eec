package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.network.Packet;

/** What the two sides of a group of channels agreed. */
record ChannelTerms(int peerCna, Profile profile, ChannelEnd local, ChannelEnd remote) {
    int mtu() {
        return Math.min(local.mtu(), remote.mtu());
    }

    /** The channel that joins these TPNs, or -1. */
    int channelOf(int localTpn, int remoteTpn) {
        int channel = local.indexOf(localTpn);
        return channel < profile.channels() && remote.tpnOf(channel) == remoteTpn ? channel : -1;
    }

    boolean isFromPeer(Packet packet) {
        int source = packet.source();
        return (source == peerCna || remote.hasPortCna(source))
                && packet.format() == profile.format()
                && packet.npiId() == profile.npiId();
    }
}
