package io.ubswitch.forwarding.fault;

import java.util.Locale;

/** The faults that strike by chance, and so are counted. */
public enum FaultKind {
    LOSS,
    DUPLICATE,
    REORDER,
    CORRUPT;

    /** The name in metrics and JSON, which is also that of its setting. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
