package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ubswitch.forwarding.meter.DropReason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Several inputs feed one lane of a port that sends 10,000 bytes each millisecond. */
class InputFairnessTest {
    private final Bench bench = new Bench();
    private final Host sink = bench.rawHost();
    private final Host greedy = bench.rawHost();
    private final Host modest = bench.rawHost();
    private final Host lossless = bench.udpHost();

    @BeforeEach
    void pace() {
        sink.queues = Bench.paced(80_000_000);
        bench.start();
    }

    @Test
    void inputsGetEqualBytesWhateverTheirLoadFrameSizeOrKind() {
        send(lossless, 50_000, 100);
        for (int ms = 0; ms < 600; ms++) {
            send(greedy, 25, 4000);
            send(modest, 5, 1000);
            bench.run(MS);
        }

        for (Host input : List.of(greedy, modest, lossless)) {
            assertThat(bytesFrom(input)).isCloseTo(2_000_000, withinPercentage(2));
        }
    }

    @Test
    void anInputBelowItsShareLosesNothingToAGreedyOne() {
        for (int ms = 0; ms < 200; ms++) {
            send(greedy, 100, 1000);
            send(modest, 2, 1000);
            bench.run(MS);
        }
        assertThat(bench.total(PortCounter.QUEUED_BYTES)).isBetween(240_000L, 256 * 1024L);
        bench.run(100 * MS);

        assertThat(bytesFrom(modest)).isEqualTo(400_000);
        assertThat(bench.drops())
                .isEqualTo(Map.of(DropReason.QUEUE_FULL, 20_000L - bytesFrom(greedy) / 1000));
        bench.assertAtRest();
    }

    private void send(Host from, int count, int length) {
        from.send(count, _ -> frame().length(length).serial(from.index).to(sink.cna()));
    }

    private int bytesFrom(Host input) {
        return sink.received.stream()
                .filter(frame -> Frames.serialOf(frame) == input.index)
                .mapToInt(frame -> frame.length)
                .sum();
    }
}
