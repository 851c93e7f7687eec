package io.ubswitch.lab.plan;

/** What a task does. Loads and stores bypass the transport layer. */
public enum Operation {
    WRITE,
    /** A write whose last piece also leaves a notification at the target. */
    WRITE_NOTIFY,
    READ,
    STORE,
    LOAD;

    /** Whether the data flows back to the host that issues the task. */
    public boolean fetches() {
        return this == READ || this == LOAD;
    }

    public boolean bypasses() {
        return this == STORE || this == LOAD;
    }
}
