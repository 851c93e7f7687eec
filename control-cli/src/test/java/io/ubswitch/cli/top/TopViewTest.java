package io.ubswitch.cli.top;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.cli.output.Amounts;
import io.ubswitch.config.PortType;
import io.ubswitch.daemon.status.LaneStatus;
import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.daemon.status.Stats;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TopViewTest {
    private static final long SECOND = 1_000_000_000;

    /** Every counter is a multiple of n. */
    private static PortStatus port(String name, long n) {
        var drops = Map.of("queue_full", n / 100);
        var lane =
                new LaneStatus(
                        3,
                        n,
                        100 * n,
                        2 * n,
                        200 * n,
                        n / 10,
                        drops,
                        n * 250_000,
                        4096,
                        OptionalLong.of(17));
        return new PortStatus(
                name,
                PortType.UDP,
                true,
                n,
                100 * n,
                2 * n,
                200 * n,
                0,
                0,
                0,
                drops,
                0,
                Map.of(),
                n / 1000,
                1,
                n / 10,
                4096,
                Map.of(),
                Optional.empty(),
                List.of(lane));
    }

    private static Stats stats(long seconds, PortStatus... ports) {
        List<Long> transit = new ArrayList<>(Collections.nCopies(18, 0L));
        transit.set(1, 90 * seconds);
        transit.set(7, 10 * seconds);
        var thread =
                new PipelineStatus(
                        seconds * SECOND, seconds * SECOND / 4, 1, 1_500_000, transit, 0);
        return new Stats(List.of(ports), 0, List.of(thread));
    }

    /** Port a was there before, b was made anew, c is new and d has gone. */
    private final Sample sample =
            Sample.between(
                    stats(10, port("a", 1000), port("b", 9000), port("d", 1)),
                    stats(12, port("b", 200), port("c", 0), port("a", 5000)),
                    Instant.EPOCH);

    @Test
    void showsRatesOfPortsThatComeAndGo() {
        assertThat(new TopView(sample, true).whole())
                .endsWith(
                        """
                          ports up 3/3  frames/s in 2.10k, out 4.20k, dropped 21
                        load 25%  longest cycle 1.50ms  in switch: p50 <10.0us, p99 <1.00ms

                        PORT STATE  RX/s RXbit/s  TX/s TXbit/s QUEUED CREDIT STALL MARK/s DROP/s RESENT/s
                        b    up      100   80.0k   200    160k  4.10k     17    3%     10      1        0
                         vl3         100   80.0k   200    160k  4.10k     17    3%     10      1        -
                        c    up        0       0     0       0  4.10k     17    0%      0      0        0
                         vl3           0       0     0       0  4.10k     17    0%      0      0        -
                        a    up    2.00k   1.60M 4.00k   3.20M  4.10k     17   50%    200     20        2
                         vl3       2.00k   1.60M 4.00k   3.20M  4.10k     17   50%    200     20        -
                        """);
    }

    @Test
    void aSmallWindowKeepsTheBusiestPortsAndTheMainColumns() {
        assertThat(new TopView(sample, true).fit(36, 7))
                .endsWith(
                        "PORT STATE  RX/s  TX/s QUEUED DROP/s",
                        "a    up    2.00k 4.00k  4.10k     20",
                        " vl3       2.00k 4.00k  4.10k     20",
                        "4 quieter rows do not fit");
    }

    @Test
    void nothingLeavesAWindowOfAnySize() {
        var view = new TopView(sample, true);
        for (int size = 0; size < 90; size++) {
            int width = size + 1;
            assertThat(view.fit(width, size % 12))
                    .hasSizeLessThanOrEqualTo(size % 12)
                    .allMatch(line -> line.length() <= width);
        }
    }

    @Test
    void amountsRoundIntoTheNextUnit() {
        assertThat(
                        DoubleStream.of(0, 0.5, 999.4, 999.6, 9996, 99_960, 1e9)
                                .mapToObj(Amounts::scaled))
                .containsExactly("0", "0.5", "999", "1.00k", "10.0k", "100k", "1.00G");
        assertThat(
                        LongStream.of(500, 999_600, 12 * SECOND, 61 * SECOND, 11_100 * SECOND)
                                .mapToObj(Amounts::duration))
                .containsExactly("0.50us", "1.00ms", "12.0s", "1m01s", "3h05m");
    }
}
