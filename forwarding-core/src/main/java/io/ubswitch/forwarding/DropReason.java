package io.ubswitch.forwarding;

import io.ubswitch.link.Misfit;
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
    NOT_IP,
    NOT_UB,
    TOO_LARGE,
    LINK_DOWN,
    QUEUE_FULL,
    QUEUE_TIMEOUT,
    SEND_FAILED,
    INJECTED;

    static DropReason of(Misfit misfit) {
        return switch (misfit) {
            case NOT_IP -> NOT_IP;
            case NOT_UB -> NOT_UB;
            case TOO_LARGE -> TOO_LARGE;
        };
    }

    /** The name in metrics, JSON and tables. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
