package io.ubswitch.ports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PollerTest {
    private static final int ROUNDS = 20_000;

    /** Each side sleeps without a deadline, so one lost wake-up would stop the count for ever. */
    @Test
    void noWakeUpIsLost() throws IOException, InterruptedException {
        var count = new AtomicInteger();
        try (var even = new Poller();
                var odd = new Poller()) {
            Thread first = Thread.ofPlatform().daemon().start(() -> takeTurns(count, 0, even, odd));
            Thread second =
                    Thread.ofPlatform().daemon().start(() -> takeTurns(count, 1, odd, even));
            first.join(60_000);
            second.join(60_000);
        }

        assertThat(count).hasValue(ROUNDS);
    }

    @Test
    void anIdlerSpinsBrieflyAfterWorkAndThenSleepsUntilTheDeadline() {
        var idler = new Idler();

        assertThat(idler.timeoutNs(1, 1_000_000, 9_000_000)).isZero();
        assertThat(idler.timeoutNs(0, 1_010_000, 9_000_000)).isZero();
        assertThat(idler.timeoutNs(0, 2_000_000, 9_000_000)).isEqualTo(7_000_000);
        assertThat(new Idler(true).timeoutNs(0, 2_000_000, 9_000_000)).isZero();
    }

    @Test
    void napsGrowWithTheSilenceButEndAtTheDeadline() {
        var idler = new Idler(false, true);

        assertThat(idler.timeoutNs(1, 1_000_000, 9_000_000)).isZero();
        assertThat(idler.timeoutNs(0, 1_080_000, 9_000_000)).isEqualTo(10_000);
        assertThat(idler.timeoutNs(0, 5_000_000, 9_000_000)).isEqualTo(500_000);
        assertThat(idler.timeoutNs(0, 8_999_000, 9_000_000)).isEqualTo(1_000);
    }

    @Test
    void polledSourcesEndEverySleepAndTakeTurnsAtBeingFirst() throws IOException {
        try (var poller = new Poller()) {
            poller.addPolled(4);
            poller.addPolled(7);

            assertThat(poller.poll(Long.MAX_VALUE)).isEqualTo(2);
            assertThat(new int[] {poller.token(0), poller.token(1)}).containsExactly(7, 4);
            assertThat(poller.poll(0)).isEqualTo(2);
            assertThat(new int[] {poller.token(0), poller.token(1)}).containsExactly(4, 7);
        }
    }

    private static void takeTurns(AtomicInteger count, int parity, Poller own, Poller other) {
        for (int turn = parity; turn < ROUNDS; turn += 2) {
            while (count.get() != turn) {
                own.poll(Long.MAX_VALUE);
            }
            count.incrementAndGet();
            other.wake();
        }
    }
}
