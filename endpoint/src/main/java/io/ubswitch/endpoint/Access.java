package io.ubswitch.endpoint;

/** What peers that hold a segment's token may do with it. Later versions may add values. */
public enum Access {
    /** Peers may Read from it. */
    READ,
    /** Peers may Write to it. */
    WRITE,
    /** Peers may use atomics on it, which both read and change it. */
    ATOMIC
}
