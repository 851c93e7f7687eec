package io.ubswitch.perf.forward;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.RawLink;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Nth24;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What leaves and when, on a clock that the test moves. */
class SenderTest implements DatagramSink {
    private static final long MS = 1_000_000;
    private static final Load SMALL = Load.of(FrameSizes.of(64));

    private final List<MemorySegment> sent = new ArrayList<>();
    private final Link link = new RawLink(this, (_, _, _, _) -> {}, new LazyMemory());
    private final Tally tally = new Tally(0);

    @Test
    void framesThatAPauseDelayedKeepTheirScheduledTimes() {
        Sender sender = sender(SMALL.withRate(1000), 6 * MS);
        assertThat(sender.send(link, 0)).isOne();
        assertThat(sender.send(link, MS - 1)).isZero();
        assertThat(sender.send(link, 50 * MS)).isEqualTo(5);

        assertThat(times()).containsExactly(0L, MS, 2 * MS, 3 * MS, 4 * MS, 5 * MS);
        assertThat(sender.longestLagNs()).isEqualTo(49 * MS);
        assertThat(sender.isDone(50 * MS)).isTrue();
    }

    @Test
    void framesThatNeverLeftAreInThePercentiles() {
        Sender sender = sender(SMALL.withRate(100_000).withWindow(1), 1000 * MS);
        sender.send(link, 0);
        assertThat(sender.send(link, 2000 * MS)).isZero();
        assertThat(sender.isHeldBack()).isTrue();
        sender.timeUnsent(2000 * MS);

        assertThat(sender.unsent()).isEqualTo(99_999);
        assertThat(tally.latenciesNs().getTotalCount()).isEqualTo(99_999);
        assertThat(tally.latenciesNs().getValueAtPercentile(50))
                .isCloseTo(1500 * MS, withinPercentage(1));
    }

    @Test
    void aBurstIsDueTogether() {
        Sender sender = sender(SMALL.withRate(1000).withBurst(3), 5 * MS);
        assertThat(sender.send(link, 2 * MS)).isEqualTo(3);
        assertThat(sender.send(link, 3 * MS)).isEqualTo(2);
        assertThat(times()).containsExactly(0L, 0L, 0L, 3 * MS, 3 * MS);
    }

    @Test
    void aWindowLeavesInWholeGsoMessagesWithFewFramesTimed() {
        Sender sender = sender(Load.of(FrameSizes.of(1400)), MS);
        for (int batch = 0; batch < 5; batch++) {
            assertThat(sender.send(link, 7)).isEqualTo(46);
        }
        assertThat(sender.send(link, 7)).isZero();
        assertThat(times()).filteredOn(time -> time != TestFrames.UNTIMED).hasSize(5);
    }

    @Test
    void aMixKeepsItsWeightsOverAllFlowsDestinationsAndLanes() {
        Load load = Load.of(FrameSizes.IMIX).withFlows(4096).withDestinations(8).withLanes(16);
        Sender sender = sender(load.withRate(16_392), 1000 * MS);
        while (sender.unsent() > 0) {
            sender.send(link, 1000 * MS);
        }

        assertThat(sent).allMatch(frame -> Lph.frameLength(frame, 0) == frame.byteSize());
        assertThat(sent.stream().collect(groupingBy(MemorySegment::byteSize, counting())))
                .isEqualTo(Map.of(64L, 7 * 1366L, 576L, 4 * 1366L, 1500L, 1366L));
        assertThat(sent.stream().map(SenderTest::networkHeader).distinct()).hasSize(4096);
        assertThat(sent.stream().map(frame -> Lph.vl(frame, 0)).distinct()).hasSize(16);
        assertThat(sent.stream().map(frame -> Nth24.dcna(frame, Lph.LENGTH)).distinct())
                .containsExactly(0x202, 0x203, 0x204, 0x205, 0x206, 0x207, 0x208, 0x209);
        assertThat(networkHeader(sent.get(4095))).isEqualTo("0001020002090000ff00");
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        sent.add(MemorySegment.ofArray(buffer.asSlice(offset, length).toArray(JAVA_BYTE)));
    }

    @Override
    public void flush() {}

    private Sender sender(Load load, long durationNs) {
        var frames = new TestFrames(load, 0x202);
        return new Sender(load, Sender.batchFrames(load, false), frames, tally, 0, durationNs, 0);
    }

    private List<Long> times() {
        return sent.stream().map(frame -> TestFrames.timeNs(frame, 0)).toList();
    }

    private static String networkHeader(MemorySegment frame) {
        return HexFormat.of().formatHex(frame.asSlice(Lph.LENGTH, Nth24.LENGTH).toArray(JAVA_BYTE));
    }
}
