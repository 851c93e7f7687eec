package io.ubswitch.daemon.inspect;

import io.ubswitch.forwarding.observe.Observatory;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Turns the times of sightings into times of day, as the two clocks stood when it was made. */
record WallClock(long offsetNs) {
    static WallClock of(Observatory observatory) {
        Instant now = Instant.now();
        long nowNs = observatory.nowNs();
        return new WallClock(ChronoUnit.NANOS.between(Instant.EPOCH, now) - nowNs);
    }

    long epochNs(long timeNs) {
        return timeNs + offsetNs;
    }

    Instant instant(long timeNs) {
        return Instant.EPOCH.plusNanos(epochNs(timeNs));
    }
}
