package io.ubswitch.forwarding.meter;

import io.ubswitch.link.Misfit;
import io.ubswitch.status.Syndrome;
import java.util.Locale;

/** Why the switch dropped a frame. Each drop is counted once, on one port. */
public enum DropReason {
    MALFORMED(Syndrome.DROP_MALFORMED),
    RESERVED_CFG(Syndrome.DROP_RESERVED_CFG),
    NO_ROUTE(Syndrome.DROP_NO_ROUTE),
    TTL_EXPIRED(Syndrome.DROP_TTL_EXPIRED),
    DETOUR_LIMIT(Syndrome.DROP_DETOUR_LIMIT),
    LANE_LIMIT(Syndrome.DROP_LANE_LIMIT),
    NPI_DENIED(Syndrome.DROP_NPI_DENIED),
    MGMT_DENIED(Syndrome.DROP_MGMT_DENIED),
    NOT_IP(Syndrome.DROP_NOT_IP),
    NOT_UB(Syndrome.DROP_NOT_UB),
    TOO_LARGE(Syndrome.DROP_TOO_LARGE),
    LINK_DOWN(Syndrome.DROP_LINK_DOWN),
    QUEUE_FULL(Syndrome.DROP_QUEUE_FULL),
    QUEUE_TIMEOUT(Syndrome.DROP_QUEUE_TIMEOUT),
    SEND_FAILED(Syndrome.DROP_SEND_FAILED),
    INJECTED(Syndrome.DROP_INJECTED);

    private final Syndrome syndrome;
    private final String label = name().toLowerCase(Locale.ROOT);

    DropReason(Syndrome syndrome) {
        this.syndrome = syndrome;
    }

    public static DropReason of(Misfit misfit) {
        return switch (misfit) {
            case NOT_IP -> NOT_IP;
            case NOT_UB -> NOT_UB;
            case TOO_LARGE -> TOO_LARGE;
        };
    }

    /** The catalogue's entry, which gives the cause and the remedy. */
    public Syndrome syndrome() {
        return syndrome;
    }

    /** The name in metrics, JSON and tables. */
    public String label() {
        return label;
    }
}
