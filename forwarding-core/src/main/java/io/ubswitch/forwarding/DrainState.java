package io.ubswitch.forwarding;

import java.util.Locale;

/** How far the traffic has left a port. */
public enum DrainState {
    NONE,
    /** Frames still wait for the port or cross it, perhaps because they have no other way. */
    DRAINING,
    /** Nothing waits, all is acknowledged at both ends, and nothing has crossed lately. */
    DRAINED,
    /** The other end of the link drains, so routes avoid the port. */
    PEER;

    /** The name in JSON and tables. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
