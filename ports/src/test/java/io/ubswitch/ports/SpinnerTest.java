package io.ubswitch.ports;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpinnerTest {
    private final Spinner spinner = new Spinner();
    private long nowNs;

    @Test
    void onACoreOfItsOwnItYieldsEveryTwentyMicroseconds() {
        assertThat(yieldsInARow(200)).isEqualTo(64);

        assertThat(spinner.wantsToYield(nowNs + 19_999)).isFalse();
        assertThat(spinner.wantsToYield(nowNs + 20_000)).isTrue();
    }

    @Test
    void oneSlowYieldShowsANewcomer() {
        yieldsInARow(2_499);
        yieldFor(2_500);

        assertThat(yieldsInARow(200)).isEqualTo(64);
    }

    @Test
    void onASharedCoreItYieldsAtEveryTurn() {
        assertThat(yieldsInARow(2_500)).isEqualTo(1000);
    }

    @Test
    void theThirdLostSliceShowsACrowdedCoreForAWhile() {
        yieldFor(4_000_000);
        yieldFor(4_000_000);
        assertThat(spinner.isCrowdedAt(nowNs)).isFalse();

        yieldFor(4_000_000);

        assertThat(spinner.isCrowdedAt(nowNs + 119_000_000)).isTrue();
        assertThat(spinner.isCrowdedAt(nowNs + 120_000_000)).isFalse();
    }

    @Test
    void neitherShortTurnsNorRareSlicesNorAPauseMakeItCrowded() {
        yieldsInARow(499_999);
        yieldFor(12_000_000_000L);
        for (int slice = 0; slice < 100; slice++) {
            assertThat(spinner.isCrowdedAt(nowNs)).isFalse();
            nowNs += 128_000_000;
            yieldFor(4_000_000);
        }
    }

    private void yieldFor(long lengthNs) {
        spinner.onYielded(nowNs, nowNs + lengthNs);
        nowNs += lengthNs;
    }

    /** Counts up to 1,000 yields that each take this long. */
    private int yieldsInARow(long lengthNs) {
        int count = 0;
        for (; count < 1000 && spinner.wantsToYield(nowNs); count++) {
            yieldFor(lengthNs);
        }
        return count;
    }
}
