package io.ubswitch.perf.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.config.PortType;
import io.ubswitch.daemon.status.LaneStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.perf.soak.load.Books;
import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.Violation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BalanceTest {
    private static final Books.Origin SLOT = new Books.Origin(0, 5);

    private final Balance balance = new Balance();

    @ParameterizedTest
    @CsvSource({
        "10, 0, 4096, ",
        "11, 0, 4096, FRAMES",
        "9, 0, 4096, FRAMES",
        "10, 64, 4096, BUFFERS",
        "10, 0, 4095, CREDITS",
        "10, 0, 4097, CREDITS"
    })
    void aSwitchAtRest(long received, long queued, long credit, Check expected) {
        balance.learnSwitch("s0", port(10, 0, 4096));

        assertOnly(expected, balance.ofSwitch("s0", port(received, queued, credit)));
    }

    /** Message 8 has succeeded, and 9 has failed. */
    @ParameterizedTest
    @CsvSource({
        "8, 0, 0, 0, 100, ",
        "9, 0, 0, 0, 100, ",
        "7, 0, 0, 0, 100, MESSAGES",
        "7, 1, 0, 0, 100, ",
        "8, 0, 1, 0, 100, BUFFERS",
        "8, 0, 0, 1, 100, BUFFERS",
        "8, 0, 0, 0, 99, CREDITS"
    })
    void hostsAtRest(int arrived, int life, long missing, long held, long credit, Check expected) {
        balance.learn("h1", List.of(100L));
        var sender =
                new Books(List.of(new Books.Sent(SLOT, 1, 0, 8, 9)), Map.of(), 0, 0, List.of());
        var receiver =
                new Books(List.of(), Map.of(SLOT, arrived), missing, held, List.of(100L, credit));

        assertOnly(expected, balance.ofHosts(List.of(sender, receiver), List.of(0, life)));
    }

    private static void assertOnly(Check expected, List<Violation> found) {
        assertThat(found.stream().map(Violation::check).toList())
                .isEqualTo(Stream.ofNullable(expected).toList());
    }

    /** It has made 2 frames, and sent 7, dropped 4 and taken 1. */
    private static List<PortStatus> port(long received, long queued, long credit) {
        var lane = new LaneStatus(0, 0, 0, 0, 0, 0, Map.of(), 0, queued, OptionalLong.of(credit));
        return List.of(
                new PortStatus(
                        "a",
                        PortType.UDP,
                        true,
                        received,
                        0,
                        7,
                        0,
                        1,
                        0,
                        2,
                        Map.of("no_route", 4L),
                        0,
                        Map.of(),
                        0,
                        1,
                        0,
                        queued,
                        Map.of(),
                        Optional.empty(),
                        List.of(lane)));
    }
}
