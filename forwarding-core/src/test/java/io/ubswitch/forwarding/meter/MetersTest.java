package io.ubswitch.forwarding.meter;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MetersTest {
    private static final long SECOND = 1_000_000_000;

    private final TransitMeter transit = new TransitMeter();
    private final CycleMeter cycles = new CycleMeter();

    private long framesUpTo(long boundNs) {
        return transit.buckets().get(TransitMeter.boundsNs().indexOf(boundNs));
    }

    @Test
    void aFrameIsChargedItsWaitOrElseItsCycle() {
        long nowNs = 1024 * 5000;
        transit.onDequeued(TransitMeter.stamp(1024 * 1000), nowNs);
        transit.onDequeued(TransitMeter.stamp(1024 * 1000), nowNs);
        transit.onDequeued(TransitMeter.stamp(nowNs), nowNs);
        transit.onSent(7);

        assertThat(transit.endCycle(10_000)).isTrue();
        assertThat(transit.endCycle(10_000)).isFalse();
        assertThat(framesUpTo(5_000_000)).isEqualTo(2);
        assertThat(framesUpTo(10_000)).isEqualTo(5);
        assertThat(transit.totalNs()).isEqualTo(2 * 4_096_000 + 5 * 10_000);
    }

    @Test
    void aWaitIsRightAcrossTheStampsWrap() {
        long wrapNs = 1L << 42;
        transit.onDequeued(TransitMeter.stamp(wrapNs - 20_000), wrapNs + 20_000);
        transit.onDequeued(TransitMeter.stamp(wrapNs - 3000 * SECOND), wrapNs + 20_000);
        transit.onSent(2);
        transit.endCycle(1);

        assertThat(framesUpTo(50_000)).isEqualTo(1);
        assertThat(transit.buckets().getLast()).isEqualTo(1);
    }

    @Test
    void sleepingAndSpinningAreNoLoad() {
        cycles.onCycle(100, 110, true, true);
        cycles.onCycle(115, 130, true, false);
        cycles.onCycle(135, 136, false, false);
        cycles.onCycle(150, 153, true, false);
        cycles.onCycle(900, 904, true, true);

        assertThat(cycles.busyNs()).isEqualTo(10 + 20 + 3 + 4);
        assertThat(cycles.busyCycles()).isEqualTo(4);
    }

    @Test
    void aLongCycleShowsForAMinuteEvenIfTheThreadThenSleeps() {
        long yearNs = 365 * 86_400 * SECOND;
        cycles.onCycle(yearNs, yearNs + 5000, true, true);
        cycles.onCycle(yearNs + 30 * SECOND, yearNs + 30 * SECOND + 70, false, true);

        assertThat(cycles.longestCycleNs(yearNs + 60 * SECOND)).isEqualTo(5000);
        assertThat(cycles.longestCycleNs(yearNs + 70 * SECOND)).isEqualTo(70);
        assertThat(cycles.longestCycleNs(yearNs + 100 * SECOND)).isZero();
    }
}
