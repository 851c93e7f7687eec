package io.ubswitch.testkit;

import io.ubswitch.forwarding.fault.FaultSettings;
import java.time.Duration;

/**
 * The link between one port of an endpoint and the switch. Any thread may use it. Once the endpoint
 * is closed or killed, it does nothing.
 */
public final class Cable {
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(1);
    private static final int MILLION = 1_000_000;

    final Plug plug;

    private final EmbeddedSwitch hub;
    private final long seed;
    private int lossPpm;
    private long delayNs;

    Cable(EmbeddedSwitch hub, long seed) {
        this.hub = hub;
        this.seed = seed;
        plug = hub.connect();
    }

    /**
     * Loses each packet on its way to the endpoint with this chance, from 0 to 1. They are lost
     * above the link's own retry, so only a reliable transport sends them again. The fabric's seed
     * decides which, counting from the last call of this method or of {@link #delay}.
     */
    public synchronized Cable lose(double chance) {
        if (!(chance >= 0 && chance <= 1)) {
            throw new IllegalArgumentException("a chance is from 0 to 1, not " + chance);
        }
        lossPpm = (int) Math.round(chance * MILLION);
        return inject();
    }

    /** Holds each packet on its way to the endpoint for up to a minute. Zero lets them all go. */
    public synchronized Cable delay(Duration delay) {
        if (delay.isNegative() || delay.compareTo(LONGEST_DELAY) > 0) {
            throw new IllegalArgumentException("a delay is from 0 to a minute, not " + delay);
        }
        delayNs = delay.toNanos();
        return inject();
    }

    /** Lets nothing cross, either way. Both ends find out by their timers, as with a real cable. */
    public void cut() {
        plug.setCut(true);
    }

    /** Undoes {@link #cut}. A link that went down comes up again by itself. */
    public void restore() {
        plug.setCut(false);
    }

    private Cable inject() {
        hub.inject(plug, new FaultSettings(lossPpm, 0, 0, 0, delayNs, seed));
        return this;
    }
}
