package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.route.Prefix;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pacing, scheduling, limits and marking, on a port that sends 1,000 bytes each millisecond. */
class QueueingTest {
    private static final long RATE = 8_000_000;

    private final Bench bench = new Bench();
    private final Host source = bench.rawHost();
    private final Host sink = bench.rawHost();

    @Test
    void pacesToTheRateAndKeepsOrder() {
        sink.queues = Bench.paced(RATE);
        bench.start();
        List<byte[]> sent = source.send(200, n -> frame().length(1000).serial(n).to(sink.cna()));

        bench.run(100 * MS);
        assertThat(sink.received).hasSizeBetween(100, 102);
        bench.run(100 * MS);
        assertThat(sink.received).containsExactlyElementsOf(sent);
        bench.assertAtRest();
    }

    @Test
    void dropsWhatALaneCannotHoldAndSparesOtherLanes() {
        sink.queues = Bench.paced(RATE);
        bench.start();
        source.send(300, _ -> frame().length(1024).to(sink.cna()));
        bench.run(MS / 10);
        source.send(frame().lane(1).to(sink.cna()));
        bench.run(300 * MS);

        assertThat(sink.receivedOn(0)).hasSize(1 + 256);
        assertThat(sink.receivedOn(1)).hasSize(1);
        assertThat(sink.drops()).isEqualTo(Map.of(DropReason.QUEUE_FULL, 43L));
        bench.assertAtRest();
    }

    @Test
    void servesPriorityLanesStrictlyInTheirOrder() {
        sink.queues = Bench.paced(RATE, List.of(9, 3), Map.of());
        bench.start();
        sendOnLanes(20, Map.of(0, 1000, 3, 1000, 9, 1000));
        bench.run(100 * MS);

        List<Integer> lanes = sink.received.stream().skip(2).map(Frames::laneOf).toList();
        assertThat(lanes).hasSize(58).isSortedAccordingTo((x, y) -> y - x);
    }

    @Test
    void sharesBytesByWeightWhateverTheFrameSizes() {
        sink.queues = Bench.paced(RATE, List.of(), Map.of(2, 3));
        bench.start();
        sendOnLanes(500, Map.of(0, 100, 1, 4000, 2, 500));
        bench.run(200 * MS);

        assertThat(sink.receivedOn(0).size() * 100).isBetween(36_000, 44_000);
        assertThat(sink.receivedOn(1).size() * 4000).isBetween(36_000, 44_000);
        assertThat(sink.receivedOn(2).size() * 500).isBetween(114_000, 126_000);
    }

    @Test
    void weightsShareWhatPriorityLeavesOfASaturatedPort() {
        sink.queues = Bench.paced(RATE, List.of(15), Map.of(1, 2, 2, 4));
        bench.start();
        for (int round = 0; round < 100; round++) {
            source.send(3, _ -> frame().lane(15).length(1000).to(sink.cna()));
            sendOnLanes(10, Map.of(0, 1000, 1, 1000, 2, 1000));
            bench.run(10 * MS);
        }

        assertThat(sink.receivedOn(15)).hasSize(300);
        assertThat(sink.receivedOn(0)).hasSizeBetween(97, 103);
        assertThat(sink.receivedOn(1)).hasSizeBetween(194, 206);
        assertThat(sink.receivedOn(2)).hasSizeBetween(388, 412);
    }

    @Test
    void marksOnAnUnpacedPortWhoseReceiverIsSlow() {
        Host slow = bench.udpHost();
        slow.stalledLanes = 1;
        bench.start();
        source.send(150, _ -> frame().cci(0x8002).length(1000).to(slow.cna()));
        bench.run(10 * MS);
        slow.stalledLanes = 0;
        bench.run(10 * MS);

        assertThat(slow.received.getLast())
                .isEqualTo(frame().cci(0x9003).length(1000).to(slow.cna()));
    }

    @Test
    void emptiesALaneThatPriorityStarves() {
        sink.queues = Bench.paced(RATE, List.of(1), Map.of());
        bench.queueTimeoutNs = 50 * MS;
        bench.start();
        sendOnLanes(100, Map.of(0, 1000, 1, 1000));
        bench.run(200 * MS);

        assertThat(sink.receivedOn(1)).hasSize(100);
        assertThat(sink.drops()).isEqualTo(Map.of(DropReason.QUEUE_TIMEOUT, 99L));
        bench.assertAtRest();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "FECN none,         0x8002, 0x8002, 0x9003",
        "FECN light,        0x8001, 0x8001, 0x9003",
        "FECN severe,       0x8003, 0x8003, 0x8003",
        "FECN unmarkable,   0x8000, 0x8000, 0x8000",
        "FECN with a time,  0x4AAA, 0x4AAA, 0x5AAB",
        "CAQM asking,       0x0542, 0x0542, 0x1642",
        "CAQM marked,       0x0600, 0x0600, 0x0600",
        "CAQM off,          0x0142, 0x0142, 0x0142",
        "a reserved mode,   0xE402, 0xE402, 0xE402"
    })
    void marksOnlyBehindADeepQueue(String name, int sent, int first, int last) {
        sink.queues = Bench.paced(RATE);
        bench.start();
        source.send(60, _ -> frame().cci(sent).length(1000).to(sink.cna()));
        bench.run(100 * MS);

        List<Integer> ccis = cciValues(10);
        assertThat(ccis.subList(0, 6)).containsOnly(first);
        assertThat(ccis.subList(36, 60)).containsOnly(last);
    }

    @Test
    void marksMoreFramesLightlyAsTheQueueBuilds() {
        sink.queues = Bench.paced(RATE);
        bench.start();
        source.send(330, _ -> frame().cci(0x8002).length(100).to(sink.cna()));
        bench.run(100 * MS);

        List<Integer> ccis = cciValues(10);
        assertThat(ccis).containsOnly(0x8002, 0x9001);
        assertThat(ccis.subList(52, 152)).filteredOn(cci -> cci == 0x9001).hasSizeBetween(5, 35);
        assertThat(ccis.subList(230, 330)).filteredOn(cci -> cci == 0x9001).hasSizeBetween(65, 95);
        assertThat(bench.total(PortCounter.MARKED_FRAMES))
                .isEqualTo(ccis.stream().filter(cci -> cci == 0x9001).count());
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 6, 9})
    void findsTheCciOfEveryFormat(int cfg) {
        sink.queues = Bench.paced(RATE);
        bench.start();
        bench.route(Prefix.DEFAULT, sink);
        Frames frame = frame().cci(0x8002).length(1000);
        boolean isIp = cfg < 6;
        source.send(60, _ -> isIp ? frame.to(cfg == 3 ? "10.0.0.1" : "::1") : frame.to16(cfg, 9));
        bench.run(100 * MS);

        assertThat(cciValues(isIp ? 4 : 8)).startsWith(0x8002).endsWith(0x9003);
    }

    private void sendOnLanes(int count, Map<Integer, Integer> lengthByLane) {
        lengthByLane.forEach(
                (lane, length) ->
                        source.send(count, _ -> frame().lane(lane).length(length).to(sink.cna())));
    }

    private List<Integer> cciValues(int offset) {
        return sink.received.stream()
                .map(frame -> Short.toUnsignedInt(ByteBuffer.wrap(frame).getShort(offset)))
                .toList();
    }
}
