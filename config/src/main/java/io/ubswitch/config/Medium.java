package io.ubswitch.config;

import java.util.OptionalInt;

/** Where a port's datagrams come from and go to. */
public sealed interface Medium {
    /** This end, for people. */
    String localEnd();

    /** The other end, for people. */
    String remoteEnd();

    /**
     * A UDP socket with one peer.
     *
     * @param mtuBytes the largest IP packet to send; absent for the MTU of the route to the peer
     */
    record Socket(HostPort listen, HostPort peer, OptionalInt mtuBytes) implements Medium {
        @Override
        public String localEnd() {
            return listen.toString();
        }

        @Override
        public String remoteEnd() {
            return peer.toString();
        }
    }
}
