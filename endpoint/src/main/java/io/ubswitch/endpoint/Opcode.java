package io.ubswitch.endpoint;

/** The kind of a piece of work. Later versions may add values. */
public enum Opcode {
    /** Copies local memory to a peer's segment. */
    WRITE,
    /** Copies from a peer's segment to local memory. */
    READ,
    /** Sends a message to a peer's Jetty. */
    SEND,
    /** Takes a message from a peer. */
    RECEIVE
}
