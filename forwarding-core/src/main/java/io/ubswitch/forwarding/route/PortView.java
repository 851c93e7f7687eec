package io.ubswitch.forwarding.route;

/** What path selection needs to know of a switch's ports. Any shard may ask. */
public interface PortView {
    int DOWN = 0;

    /** Up, but one of its ends drains: the port of last resort, since it may close at any time. */
    int DRAINED = 1;

    /** Up, but the peer has stopped answering. */
    int QUIET = 2;

    int UP = 3;

    int health(int port);

    long queuedBytes(int port);
}
