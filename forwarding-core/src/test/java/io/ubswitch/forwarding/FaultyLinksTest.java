package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.wire.link.Lph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole-switch runs: everyone sends to everyone while the wires or the routes misbehave. */
class FaultyLinksTest {
    private static final int FRAMES_EACH = 1500;

    @ParameterizedTest(name = "seed {0}, {1} shards, lookups apart: {2}")
    @CsvSource({"1, 1, false", "2, 1, true", "3, 2, false", "4, 2, true", "5, 3, false"})
    void everyFrameArrivesOnceAndInOrderDespiteFivePercentFaults(
            long seed, int shardCount, boolean hasLookupThreads) {
        var bench = new Bench(seed);
        bench.hasLookupThreads = hasLookupThreads;
        bench.shardCount = shardCount;
        List<Host> hosts = Stream.generate(bench::udpHost).limit(4).toList();
        bench.start();
        hosts.forEach(host -> host.setFaults(0.05));
        List<List<byte[]>> expected =
                Stream.<List<byte[]>>generate(ArrayList::new).limit(4).toList();
        for (int serial = 0; serial < 4 * FRAMES_EACH; serial++) {
            Host to = hosts.get(bench.random.nextInt(4));
            int longest = bench.random.nextInt(8) == 0 ? Lph.MAX_FRAME_LENGTH : 200;
            byte[] frame =
                    frame().lane(bench.random.nextInt(3))
                            .length(bench.random.nextInt(20, longest + 1))
                            .serial(serial)
                            .to(to.cna());
            hosts.get(serial / FRAMES_EACH).send(frame);
            expected.get(to.index).add(frame);
        }
        bench.run(2000 * MS);
        hosts.forEach(host -> host.setFaults(0));
        bench.run(200 * MS);

        // The sort is stable, so it keeps the order within each sender's lane.
        Comparator<byte[]> byFlow =
                Comparator.<byte[]>comparingInt(frame -> Frames.serialOf(frame) / FRAMES_EACH)
                        .thenComparingInt(Frames::laneOf);
        for (Host host : hosts) {
            assertThat(host.received.stream().sorted(byFlow).toArray())
                    .isEqualTo(expected.get(host.index).stream().sorted(byFlow).toArray());
        }
        assertThat(bench.drops()).isEmpty();
        bench.assertAtRest();
    }

    @Test
    void aBurstLargerThanTheRingBetweenShardsLosesNothing() {
        var bench = new Bench();
        bench.shardCount = 2;
        Host source = bench.rawHost();
        Host sink = bench.rawHost();
        bench.start();
        List<byte[]> sent = source.send(5000, n -> frame().serial(n).to(sink.cna()));
        bench.run(MS);

        assertThat(sink.received.toArray()).isEqualTo(sent.toArray());
        bench.assertAtRest();
    }

    @Test
    void changingOtherRoutesLosesNoFrame() {
        var bench = new Bench();
        Host source = bench.udpHost();
        Host sink = bench.udpHost();
        bench.start();
        for (int round = 0; round < 200; round++) {
            source.send(10, _ -> frame().to(sink.cna()));
            Prefix neighbour = Prefix.cna(0x000200, 16 + round / 2 % 7);
            bench.route(neighbour, round % 2 == 0 ? new Host[] {source} : new Host[0]);
            bench.run(MS / 100);
        }
        bench.run(10 * MS);

        assertThat(sink.received).hasSize(2000);
        bench.assertAtRest();
    }
}
