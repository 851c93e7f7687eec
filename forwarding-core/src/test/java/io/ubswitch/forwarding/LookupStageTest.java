package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.route.Prefix;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What happens while frames are with the lookup thread, whose turns the test chooses. */
class LookupStageTest {
    private static final int FAR = 0x000900;

    private final Bench bench = new Bench();
    private final Host source = bench.rawHost();
    private final Host first = bench.udpHost();
    private final Host backup = bench.udpHost();
    private Shard shard;
    private LookupStage lookups;

    @BeforeEach
    void start() {
        bench.hasLookupThreads = true;
        bench.start();
        bench.route(Prefix.DEFAULT, Map.of(first, 1, backup, 2));
        shard = bench.core.shards().getFirst();
        lookups = bench.core.lookupStages().getFirst();
    }

    @Test
    void aLaggingLookupThreadStopsInputAndLosesNothing() {
        int count = LookupStage.RING_SLOTS + 500;
        receive(0, count);
        shard.doWork();

        assertThat(shard.canReceive()).isFalse();
        assertThat(bench.total(PortCounter.TX_FRAMES)).isZero();
        bench.run(50 * MS);
        assertGotInOrder(first, count);
    }

    @Test
    void framesRoutedToAPortThatThenFailsTakeAnotherAheadOfLaterOnes() {
        receive(0, 10);
        assertThat(lookups.doWork()).isEqualTo(10);
        first.port().link().close();
        receive(10, 20);
        bench.run(5 * MS);

        assertThat(backup.received.stream().map(Frames::serialOf))
                .isEqualTo(IntStream.range(0, 20).boxed().toList());
        assertThat(bench.drops()).isEmpty();
    }

    @Test
    void aChangeOfPortsFirstDeliversWhatTheLookupThreadHas() {
        receive(0, 10);
        backup.reconfigure();

        assertThat(bench.total(PortCounter.TX_FRAMES)).isEqualTo(10);
        assertThat(lookups.doWork()).isZero();
        bench.run(50 * MS);
        assertGotInOrder(first, 10);
    }

    /** One buffer is used again for every frame, as a socket's is for every batch. */
    private void receive(int fromSerial, int toSerial) {
        var buffer = MemorySegment.ofArray(new byte[80]);
        for (int serial = fromSerial; serial < toSerial; serial++) {
            buffer.copyFrom(MemorySegment.ofArray(frame().serial(serial).to(FAR)));
            source.port().link().onDatagram(buffer, 0, 80);
        }
        shard.forwardFrom(source.port());
    }

    private void assertGotInOrder(Host host, int count) {
        List<Integer> serials = host.received.stream().map(Frames::serialOf).toList();
        assertThat(serials).isEqualTo(IntStream.range(0, count).boxed().toList());
        bench.assertAtRest();
    }
}
