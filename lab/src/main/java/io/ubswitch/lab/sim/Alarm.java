package io.ubswitch.lab.sim;

/** Something that happens at a time which can be brought forward. Setting it allocates nothing. */
public abstract class Alarm {
    static final int UNSET = -1;

    /** Its place in the simulation's heap. */
    int place = UNSET;

    long timeNs;

    /** It is no longer set when this is called. */
    protected abstract void ring();
}
