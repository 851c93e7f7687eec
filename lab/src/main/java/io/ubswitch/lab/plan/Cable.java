package io.ubswitch.lab.plan;

/** A two-way link. The rate holds in each direction, and the delay is one way. */
public record Cable(Port one, Port other, long bitsPerSecond, long delayNs) {
    /** The end that is not this one. */
    public Port opposite(Port end) {
        return end.equals(one) ? other : one;
    }
}
