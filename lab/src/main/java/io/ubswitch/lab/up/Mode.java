package io.ubswitch.lab.up;

/** Where a lab's switches run. */
public enum Mode {
    /** As daemons if there are at most {@link #MOST_DAEMONS_UNASKED}. */
    AUTO,
    DAEMONS,
    /** All in the supervisor's process, but for one daemon by which commands reach the fabric. */
    SHARED;

    public static final int MOST_DAEMONS_UNASKED = 8;
    public static final int MAX_DAEMONS = 64;

    boolean shares(int switchCount) {
        return this == SHARED || (this == AUTO && switchCount > MOST_DAEMONS_UNASKED);
    }
}
