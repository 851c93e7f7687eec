package io.ubswitch.endpoint.transport;

/** What the two sides of a channel agreed. */
record ChannelTerms(int peerCna, ChannelEnd local, ChannelEnd remote) {
    int mtu() {
        return Math.min(local.mtu(), remote.mtu());
    }

    boolean joins(int localTpn, int remoteTpn) {
        return local.tpn() == localTpn && remote.tpn() == remoteTpn;
    }
}
