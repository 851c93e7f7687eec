package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Prefix;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Congestion and failure between two switches. */
class TwoSwitchesTest {
    private static final int FECN_NONE = 0x8002;
    private static final int FECN_SEVERE_EARLIER = 0x8003;
    private static final int FECN_SEVERE_LAST_HOP = 0x9003;

    private final Fabric fabric = new Fabric(1);
    private final Bench first = new Bench(fabric);
    private final Bench last = new Bench(fabric);
    private final Host source = first.udpHost();
    private final Host sink = last.udpHost();
    private final Host trunk = first.trunkTo(last);

    @Test
    void congestionBeforeTheLastSwitchLeavesLocClear() {
        trunk.queues = queues(8_000_000, true);

        assertThat(lateMarks()).containsOnly(FECN_SEVERE_EARLIER);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPortThatOnlyWaitsForCreditMarksUnlessToldNotTo(boolean isRootOnly) {
        trunk.queues = queues(QueueSettings.UNPACED, isRootOnly);
        sink.queues = queues(8_000_000, isRootOnly);

        assertThat(lateMarks())
                .containsOnly(isRootOnly ? FECN_SEVERE_LAST_HOP : FECN_SEVERE_EARLIER);
    }

    @Test
    void trafficLeavesALinkThatFallsSilentLongBeforeItIsDown() {
        Host spare = first.trunkTo(last);
        trunk.failoverNs = 60 * MS;
        fabric.start();
        first.route(Prefix.cna(sink.cna(), 24), trunk, spare);
        sendFlowsFor(50);
        assertThat(trunk.port().counters().get(PortCounter.TX_FRAMES)).isPositive();

        trunk.fromSwitch.setFaults(1, 0, 0);
        sendFlowsFor(80);
        assertThat(trunk.port().isUp() && trunk.port().isQuiet()).isTrue();
        sink.received.clear();
        sendFlowsFor(10);
        assertThat(sink.received).hasSize(160);

        trunk.fromSwitch.setFaults(0, 0, 0);
        fabric.run(1000 * MS);
        assertThat(trunk.port().isQuiet()).isFalse();
        assertThat(last.total(PortCounter.TX_FRAMES)).isEqualTo(16 * 140);
        first.assertAtRest();
        last.assertAtRest();
    }

    private void sendFlowsFor(int milliseconds) {
        for (int round = 0; round < milliseconds; round++) {
            source.send(16, flow -> frame().entropy(flow).to(sink.cna()));
            fabric.run(MS);
        }
    }

    private static QueueSettings queues(long bitsPerSecond, boolean isRootOnly) {
        var marking = new MarkSettings(4096, 16 * 1024, isRootOnly);
        return new QueueSettings(256 * 1024, List.of(), Map.of(), marking, bitsPerSecond);
    }

    /** The CCI of the frames that arrive once the queues have built up. */
    private List<Integer> lateMarks() {
        fabric.start();
        first.route(Prefix.cna(sink.cna(), 24), trunk);
        source.send(500, _ -> frame().cci(FECN_NONE).length(1000).to(sink.cna()));
        fabric.run(600 * MS);
        return sink.received.subList(200, 400).stream()
                .map(frame -> Short.toUnsignedInt(ByteBuffer.wrap(frame).getShort(10)))
                .toList();
    }
}
