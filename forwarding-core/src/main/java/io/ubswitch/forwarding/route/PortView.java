package io.ubswitch.forwarding.route;

/** What path selection needs to know of a switch's ports. Any shard may ask. */
public interface PortView {
    int DOWN = 0;

    /** Up, but the peer has stopped answering: a port of last resort. */
    int QUIET = 1;

    int UP = 2;

    int health(int port);

    long queuedBytes(int port);
}
