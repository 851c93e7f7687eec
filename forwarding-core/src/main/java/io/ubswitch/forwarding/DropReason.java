package io.ubswitch.forwarding;

import java.util.Locale;

/** Why the switch dropped a frame. Each drop is counted once, on one port. */
public enum DropReason {
    MALFORMED,
    RESERVED_CFG,
    NO_ROUTE,
    TTL_EXPIRED,
    DETOUR_LIMIT,
    NPI_DENIED,
    MGMT_DENIED,
    LINK_DOWN,
    QUEUE_FULL,
    QUEUE_TIMEOUT,
    SEND_FAILED,
    INJECTED;

    /** The name in metrics, JSON and tables. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
