package io.ubswitch.lab.plan;

/**
 * A change to the link at a port, so long after the workload starts.
 *
 * @param bitsPerSecond the new rate of a link that is slowed
 */
public record LinkEvent(long atNs, Port port, Kind kind, long bitsPerSecond) {
    public enum Kind {
        CUT,
        SLOW,
        /** Slows only what this port sends. */
        SLOW_ONE_WAY,
        /** Undoes both a cut and a slowing. */
        RESTORE
    }
}
