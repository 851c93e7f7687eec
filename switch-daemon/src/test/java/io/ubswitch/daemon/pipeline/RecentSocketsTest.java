package io.ubswitch.daemon.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecentSocketsTest {
    private final RecentSockets recent = new RecentSockets();

    @Test
    void aBusySocketDoesNotKeepTheOthersFromBeingAsked() {
        assertThat(recent.toTry(100_000)).isZero();
        recent.onInput(4, 101_000);
        assertThat(recent.toTry(109_999)).isEqualTo(1);
        recent.onInput(4, 109_999);

        assertThat(recent.toTry(110_000)).isZero();
        assertThat(recent.toTry(110_001)).isEqualTo(1);
    }

    @Test
    void theLatestTwoAreTriedUntilTheyFallSilent() {
        recent.onInput(2, 0);
        recent.onInput(4, 0);
        recent.onInput(6, 500_000);
        recent.toTry(995_000);

        assertThat(recent.toTry(999_999)).isEqualTo(2);
        assertThat(recent.token(0)).isEqualTo(6);
        assertThat(recent.token(1)).isEqualTo(4);
        assertThat(recent.toTry(1_000_000)).isEqualTo(1);
        recent.toTry(1_495_000);
        assertThat(recent.toTry(1_500_000)).isZero();
    }
}
