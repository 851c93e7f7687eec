package io.ubswitch.endpoint.loadstore;

/** What a node may do with its copy of a range (section 8.2.6), from least to most. */
public enum Ownership {
    /** Nothing: it has no copy. */
    INVALID,
    /** Load. Other nodes may have Read too. */
    READ,
    /** Load and store. All other nodes are Invalid. */
    WRITE;

    boolean covers(Ownership other) {
        return compareTo(other) >= 0;
    }

    Ownership atMost(Ownership other) {
        return covers(other) ? other : this;
    }
}
