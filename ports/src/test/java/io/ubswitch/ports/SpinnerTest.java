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
        spinner.onYielded(nowNs, nowNs + 2_500);
        nowNs += 2_500;

        assertThat(yieldsInARow(200)).isEqualTo(64);
    }

    @Test
    void onASharedCoreItYieldsAtEveryTurn() {
        assertThat(yieldsInARow(2_500)).isEqualTo(1000);
    }

    /** Counts up to 1,000 yields that each take this long. */
    private int yieldsInARow(long lengthNs) {
        int count = 0;
        for (; count < 1000 && spinner.wantsToYield(nowNs); count++) {
            spinner.onYielded(nowNs, nowNs + lengthNs);
            nowNs += lengthNs;
        }
        return count;
    }
}
