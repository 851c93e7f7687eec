package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Credits from hop to hop, within one shard and across several. */
@ParameterizedClass(name = "{0} shards")
@ValueSource(ints = {1, 2, 4})
class BackpressureTest {
    private final Bench bench = new Bench();
    private final Host sender = bench.udpHost();
    private final Host receiver = bench.udpHost();
    private final Host otherSender = bench.udpHost();
    private final Host otherReceiver = bench.udpHost();

    @Parameter private int shardCount;

    @BeforeEach
    void setShards() {
        bench.shardCount = shardCount;
    }

    @Test
    void aReceiverThatStopsSlowsItsSenderAndLosesNothing() {
        bench.start();
        receiver.isPaused = true;
        List<byte[]> held = send(sender, 0, receiver);
        List<byte[]> otherLane = send(sender, 1, otherReceiver);
        List<byte[]> otherPort = send(otherSender, 0, otherReceiver);
        bench.run(490 * MS);

        assertThat(sender.unsentFrames()).isGreaterThan(850);
        assertThat(bench.total(PortCounter.QUEUED_BYTES)).isBetween(1L, (long) Host.LANE_BYTES);
        assertThat(otherReceiver.receivedOn(1)).containsExactlyElementsOf(otherLane);
        assertThat(otherReceiver.receivedOn(0)).containsExactlyElementsOf(otherPort);

        receiver.isPaused = false;
        bench.run(50 * MS);
        assertThat(receiver.received).containsExactlyElementsOf(held);
        assertThat(bench.drops()).isEmpty();
        bench.assertAtRest();
    }

    @Test
    void aStalledLaneStopsNoOtherLaneOfItsPort() {
        bench.start();
        receiver.stalledLanes = 1 << 4;
        send(sender, 4, receiver);
        List<byte[]> flowing = send(sender, 5, receiver);
        bench.run(50 * MS);

        assertThat(receiver.receivedOn(4)).hasSizeLessThan(64);
        assertThat(receiver.receivedOn(5)).containsExactlyElementsOf(flowing);
    }

    @Test
    void theTimeoutEmptiesTheQueueAndReturnsItsCredit() {
        bench.queueTimeoutNs = 20 * MS;
        bench.start();
        receiver.stalledLanes = 1;
        send(sender, 0, receiver);
        bench.run(19 * MS);
        assertThat(bench.drops()).isEmpty();

        bench.run(1000 * MS);
        assertThat(sender.unsentFrames()).isZero();
        assertThat(receiver.drops())
                .isEqualTo(Map.of(DropReason.QUEUE_TIMEOUT, 1000L - receiver.received.size()));
        receiver.stalledLanes = 0;
        bench.run(10 * MS);
        bench.assertAtRest();
    }

    @Test
    void withNoTimeoutAStalledLaneWaitsForEver() {
        bench.queueTimeoutNs = SwitchSettings.NO_TIMEOUT;
        bench.start();
        receiver.stalledLanes = 1;
        List<byte[]> held = send(sender, 0, receiver);
        bench.run(60_000 * MS);
        receiver.stalledLanes = 0;
        bench.run(50 * MS);

        assertThat(receiver.received).containsExactlyElementsOf(held);
    }

    @Test
    void manySendersToOneSlowPortLoseNothing() {
        receiver.queues = Bench.paced(200_000_000);
        bench.start();
        List.of(sender, otherSender, otherReceiver).forEach(host -> send(host, 0, receiver));
        bench.run(150 * MS);

        assertThat(receiver.received).hasSize(3000);
        bench.assertAtRest();
    }

    @Test
    void aReceiverThatRestartsCostsOnlyWhatWasQueuedForIt() {
        bench.start();
        receiver.stalledLanes = 1;
        send(sender, 0, receiver);
        bench.run(10 * MS);
        receiver.stalledLanes = 0;
        receiver.restart();
        bench.run(50 * MS);

        assertThat(bench.drops()).containsOnlyKeys(DropReason.LINK_DOWN);
        assertThat(receiver.received)
                .hasSize(1000 - (int) (long) bench.drops().get(DropReason.LINK_DOWN));
        assertThat(Frames.serialOf(receiver.received.getLast())).isEqualTo(999);
        bench.assertAtRest();
    }

    @Test
    void aSenderThatRestartsGetsItsCreditOnlyAsItsOldFramesLeave() {
        bench.start();
        receiver.stalledLanes = 1;
        send(sender, 0, receiver);
        bench.run(10 * MS);
        sender.restart();
        bench.run(10 * MS);
        assertThat(bench.total(PortCounter.QUEUED_BYTES)).isLessThanOrEqualTo(Host.LANE_BYTES);

        receiver.stalledLanes = 0;
        bench.run(50 * MS);
        assertThat(receiver.received).hasSize(1000);
        bench.assertAtRest();
    }

    @Test
    void aLaneThatTheNextLinkLacksBecomesLaneZero() {
        receiver.laneCount = 2;
        bench.start();
        sender.send(frame().lane(7).to(receiver.cna()));
        bench.run(10 * MS);

        assertThat(receiver.received).containsExactly(frame().lane(0).to(receiver.cna()));
        bench.assertAtRest();
    }

    private static List<byte[]> send(Host from, int lane, Host to) {
        return from.send(1000, n -> frame().lane(lane).length(1000).serial(n).to(to.cna()));
    }
}
