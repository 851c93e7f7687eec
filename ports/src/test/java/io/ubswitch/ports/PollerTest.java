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
