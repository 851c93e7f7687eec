package io.ubswitch.fabric.topology;

/** What a node does with frames. */
public enum Role {
    /** Passes frames on. */
    SWITCH,
    /** Sends and receives, and passes nothing on. */
    HOST,
    /** A host that also passes frames on. */
    RELAY
}
