package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.policy.LaneMaps;
import io.ubswitch.forwarding.route.Prefix;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Four switches in a ring, where each host sends three hops round it. The four buffers of lane 0
 * then wait on one another: the credit loop of §5.3.6.
 */
class DeadlockTest {
    private static final int SIZE = 4;
    private static final int FRAMES_EACH = 1000;
    private static final int CLOCKWISE = 1;
    private static final int ANTICLOCKWISE = -1;

    private final Fabric fabric = new Fabric(1);
    private final List<Host> hosts = new ArrayList<>();
    private final List<Host> toNext = new ArrayList<>();

    @BeforeEach
    void buildRing() {
        for (int node = 0; node < SIZE; node++) {
            var bench = new Bench(fabric);
            bench.queueTimeoutNs = SwitchSettings.NO_TIMEOUT;
            hosts.add(bench.udpHost());
        }
        for (int node = 0; node < SIZE; node++) {
            toNext.add(fabric.switches.get(node).trunkTo(fabric.switches.get((node + 1) % SIZE)));
        }
    }

    @Test
    void withNoRemedyTheRingIsStuckForGood() {
        loadRing((_, _) -> CLOCKWISE);
        int stuckAt = delivered();
        fabric.run(60_000 * MS);

        assertThat(delivered()).isEqualTo(stuckAt).isLessThan(SIZE * FRAMES_EACH / 2);
        assertThat(toNext)
                .allMatch(trunk -> trunk.port().isUp())
                .allMatch(trunk -> trunk.port().counters().get(PortCounter.QUEUED_BYTES) > 0)
                .allMatch(trunk -> !trunk.port().link().canSend(0, 1000));
    }

    @Test
    void theQueueTimeoutClearsItAtTheCostOfFrames() {
        fabric.switches.forEach(bench -> bench.queueTimeoutNs = 10 * MS);
        loadRing((_, _) -> CLOCKWISE);

        long timedOut =
                toNext.stream()
                        .mapToLong(trunk -> trunk.port().drops().get(DropReason.QUEUE_TIMEOUT))
                        .sum();
        assertThat(timedOut).isPositive().isEqualTo(SIZE * FRAMES_EACH - delivered());
        fabric.switches.forEach(Bench::assertAtRest);
    }

    @Test
    void changingLaneOnOneLinkPreventsIt() {
        toNext.getLast().lanes = new LaneMaps(Map.of(), Map.of(), Map.of(0, 1));
        loadRing((_, _) -> CLOCKWISE);

        assertThat(delivered()).isEqualTo(SIZE * FRAMES_EACH);
        fabric.switches.forEach(Bench::assertAtRest);
    }

    @Test
    void routesThatLeaveOneLinkOutPreventIt() {
        loadRing((node, destination) -> destination > node ? CLOCKWISE : ANTICLOCKWISE);

        assertThat(delivered()).isEqualTo(SIZE * FRAMES_EACH);
        fabric.switches.forEach(Bench::assertAtRest);
    }

    @Test
    void steppingToTheNextLaneInAValleyPreventsIt() {
        startWithAValley();
        load((_, _) -> CLOCKWISE, 0);

        assertThat(hosts).extracting(host -> host.received.size()).containsOnly(FRAMES_EACH);
        assertThat(hosts)
                .extracting(host -> Frames.laneOf(host.received.getLast()))
                .containsExactly(0, 1, 1, 0);
        fabric.switches.forEach(Bench::assertAtRest);
    }

    @Test
    void aFrameOnTheLastLaneIsDroppedInAValley() {
        startWithAValley();
        load((_, _) -> CLOCKWISE, 15);

        assertThat(hosts)
                .extracting(host -> host.received.size())
                .containsExactly(FRAMES_EACH, 0, 0, FRAMES_EACH);
        assertThat(toNext.getLast().otherEnd.port().drops().get(DropReason.LANE_LIMIT))
                .isEqualTo(2 * FRAMES_EACH);
        fabric.switches.forEach(Bench::assertAtRest);
    }

    private void startWithAValley() {
        fabric.start();
        var trunks = new BitSet();
        trunks.set(toNext.getFirst().port().index());
        trunks.set(toNext.getLast().otherEnd.port().index());
        fabric.switches.getFirst().core.publishUpPorts(trunks);
    }

    private void loadRing(IntBinaryOperator directionFromNodeToNode) {
        fabric.start();
        load(directionFromNodeToNode, 0);
    }

    private void load(IntBinaryOperator directionFromNodeToNode, int lane) {
        for (int node = 0; node < SIZE; node++) {
            for (int other = (node + 1) % SIZE; other != node; other = (other + 1) % SIZE) {
                Host via =
                        directionFromNodeToNode.applyAsInt(node, other) == CLOCKWISE
                                ? toNext.get(node)
                                : toNext.get((node + SIZE - 1) % SIZE).otherEnd;
                fabric.switches.get(node).route(Prefix.cna(hosts.get(other).cna(), 24), via);
            }
            int destination = hosts.get((node + 3) % SIZE).cna();
            hosts.get(node).send(FRAMES_EACH, _ -> frame().lane(lane).length(1000).to(destination));
        }
        fabric.run(2000 * MS);
    }

    private int delivered() {
        return hosts.stream().mapToInt(host -> host.received.size()).sum();
    }
}
