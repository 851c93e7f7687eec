package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.meter.LaneCounter;
import io.ubswitch.forwarding.meter.LaneMeter;
import io.ubswitch.forwarding.meter.TransitMeter;
import org.junit.jupiter.api.Test;

/** What a whole switch measures, in simulated time. */
class LaneMetersTest {
    private final Bench bench = new Bench();
    private final Host sender = bench.udpHost();
    private final Host receiver = bench.udpHost();
    private final Host raw = bench.rawHost();

    private static long count(Host host, int lane, LaneCounter name) {
        return host.port().lanes().get(lane, name);
    }

    private void send(Host from, int frames, int lane) {
        from.send(frames, n -> frame().lane(lane).length(1000).serial(n).to(receiver.cna()));
    }

    @Test
    void aFrameCountsOnTheLaneThatItComesOnAndOnTheOneThatItLeavesOn() {
        receiver.laneCount = 2;
        bench.start();
        raw.send(30, n -> frame().lane(n % 3 == 0 ? 1 : 7).length(100).to(receiver.cna()));
        bench.run(10 * MS);

        assertThat(raw.port().lanes().usedLanes()).isEqualTo(0b1000_0011);
        assertThat(count(raw, 1, LaneCounter.RX_FRAMES)).isEqualTo(10);
        assertThat(count(raw, 7, LaneCounter.RX_BYTES)).isEqualTo(2000);
        assertThat(count(raw, 7, LaneCounter.CREDIT_CELLS)).isEqualTo(LaneMeter.NO_CREDITS);
        assertThat(count(receiver, 0, LaneCounter.TX_FRAMES)).isEqualTo(20);
        assertThat(count(receiver, 1, LaneCounter.TX_BYTES)).isEqualTo(1000);
    }

    @Test
    void aStallShowsOnItsOwnLaneWhileItLastsAndThenInTheTimeInTheSwitch() {
        bench.start();
        receiver.stalledLanes = 1 << 4;
        send(sender, 200, 4);
        send(sender, 10, 5);
        bench.run(400 * MS);

        long waitingBytes = count(receiver, 4, LaneCounter.QUEUED_BYTES);
        long leastCredit = count(receiver, 4, LaneCounter.CREDIT_CELLS);
        assertThat(waitingBytes).isPositive().isEqualTo(bench.total(PortCounter.QUEUED_BYTES));
        assertThat(count(receiver, 4, LaneCounter.STALLED_NS)).isBetween(200 * MS, 400 * MS);
        assertThat(count(receiver, 5, LaneCounter.STALLED_NS)).isZero();
        assertThat(count(receiver, 5, LaneCounter.CREDIT_CELLS)).isGreaterThan(leastCredit);

        receiver.stalledLanes = 0;
        bench.run(900 * MS);
        TransitMeter transit = bench.core.shards().getFirst().transit();
        transit.endCycle(0);
        assertThat(count(receiver, 4, LaneCounter.STALLED_NS)).isBetween(395 * MS, 410 * MS);
        assertThat(count(receiver, 4, LaneCounter.QUEUED_BYTES)).isZero();
        assertThat(count(receiver, 4, LaneCounter.CREDIT_CELLS)).isGreaterThan(leastCredit);
        assertThat(transit.buckets().stream().mapToLong(n -> n).sum()).isEqualTo(210);
        assertThat(transit.buckets().get(TransitMeter.boundsNs().indexOf(500 * MS)))
                .isEqualTo(waitingBytes / 1000);
    }

    @Test
    void aStallEndsWithItsLink() {
        bench.start();
        receiver.stalledLanes = 1;
        send(sender, 200, 0);
        bench.run(50 * MS);
        receiver.close();
        bench.run(2000 * MS);

        assertThat(count(receiver, 0, LaneCounter.STALLED_NS)).isBetween(45 * MS, 55 * MS);
        assertThat(count(receiver, 0, LaneCounter.CREDIT_CELLS)).isZero();
    }

    @Test
    void aLanesDropsAndMarksAreThoseOfItsPortAndAnEmptiedLaneStallsNoMore() {
        bench.queueTimeoutNs = 20 * MS;
        bench.start();
        receiver.stalledLanes = 1 << 2;
        send(raw, 1000, 2);
        bench.run(900 * MS);

        assertThat(count(receiver, 2, LaneCounter.QUEUE_FULL_DROPS))
                .isPositive()
                .isEqualTo(receiver.drops().get(DropReason.QUEUE_FULL));
        assertThat(count(receiver, 2, LaneCounter.QUEUE_TIMEOUT_DROPS))
                .isPositive()
                .isEqualTo(receiver.drops().get(DropReason.QUEUE_TIMEOUT));
        assertThat(count(receiver, 2, LaneCounter.MARKED_FRAMES))
                .isEqualTo(bench.total(PortCounter.MARKED_FRAMES));
        assertThat(count(receiver, 2, LaneCounter.STALLED_NS)).isBetween(19 * MS, 21 * MS);
    }
}
