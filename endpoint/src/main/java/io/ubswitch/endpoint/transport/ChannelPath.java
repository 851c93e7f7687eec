package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.network.Network;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.network.Route;
import io.ubswitch.endpoint.service.TransportMode;

/**
 * The way that a channel's packets take, in both directions. A side that hears nothing moves to
 * another port and another LBF, and the other side follows the packets that then reach it.
 */
final class ChannelPath {
    /** Odd, so that all 256 values come up, and larger than a group, whose channels stay apart. */
    private static final int ENTROPY_STEP = 17;

    private final ChannelTerms terms;
    private final Network network;
    private final Route route;
    private final int localTpn;
    private final int remoteTpn;
    private int seenEntropy;
    private int seenSource;

    ChannelPath(ChannelTerms terms, int channel, Network network) {
        this.terms = terms;
        this.network = network;
        localTpn = terms.local().tpnOf(channel);
        remoteTpn = terms.remote().tpnOf(channel);
        route = terms.profile().routeTo(terms.peerCna(), TransportMode.RTP);
        route.isFromPort = true;
        route.port = localTpn % network.portCount();
        route.entropy = channel;
        seenEntropy = channel;
        seenSource = terms.peerCna();
    }

    int localTpn() {
        return localTpn;
    }

    int remoteTpn() {
        return remoteTpn;
    }

    int nlp() {
        return network.membership().nlp(route);
    }

    /** As {@link Network#begin}. A sprayed channel takes its ports in turn. */
    long begin(int cci, int transportBytes) {
        if (terms.profile().routing().isPerPacket()) {
            route.port = (route.port + 1) % network.portCount();
        }
        route.cci = cci;
        return network.begin(route, transportBytes);
    }

    /** Replies go to the address that the peer sends from, and so to that port of it. */
    void onArrival(Packet packet) {
        int entropy = packet.entropy();
        int source = packet.source();
        if (entropy != seenEntropy || source != seenSource) {
            route.destination = source;
            seenSource = source;
        }
        if (entropy != seenEntropy) {
            route.entropy = entropy;
            route.port = packet.port();
            seenEntropy = entropy;
        }
    }

    void move() {
        route.entropy = (route.entropy + ENTROPY_STEP) & 0xFF;
        route.port = (route.port + 1) % network.portCount();
        route.destination = terms.peerCna();
    }
}
