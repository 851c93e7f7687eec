package io.ubswitch.perf.forward;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ArrivalsTest {
    private final Tally tally = new Tally(1000);

    @Test
    void aDuplicateDoesNotStandInForALostFrame() {
        tally.onSent(3);

        assertThat(tally.onArrival(1002, 64)).isTrue();
        assertThat(tally.onArrival(1000, 64)).isTrue();
        assertThat(tally.onArrival(1002, 64)).isFalse();

        assertThat(tally.received()).isEqualTo(2);
        assertThat(tally.receivedBytes()).isEqualTo(128);
    }

    @Test
    void sendingMoreForgetsNoArrival() {
        tally.onSent(3);
        tally.onArrival(1001, 64);
        tally.onSent(100);

        assertThat(tally.onArrival(1001, 64)).isFalse();
    }

    @Test
    void aFrameIsNotTakenForOneOfAnEarlierTurnOfTheRing() {
        tally.onSent(2);
        tally.onArrival(1000, 64);
        tally.onSent(Tally.REMEMBERED_FRAMES);

        assertThat(tally.onArrival(1000, 64)).as("a copy from long ago").isFalse();
        assertThat(tally.onArrival(1000 + Tally.REMEMBERED_FRAMES, 64)).isTrue();
        assertThat(tally.onArrival(1064, 64)).as("the oldest that is remembered").isTrue();
    }
}
