package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.fault.FaultKind;
import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.link.LinkCounter;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultInjectionTest {
    private static final int TENTH = 100_000;

    private final Bench bench = new Bench();
    private final Host source = bench.udpHost();
    private final Host sink = bench.udpHost();

    @BeforeEach
    void start() {
        bench.start();
    }

    @Test
    void losesFramesAndGivesTheirCreditBack() {
        injectAbove(new FaultSettings(TENTH, 0, 0, 0, 0, 1));
        transfer(2000);

        assertThat(count(FaultKind.LOSS)).isBetween(160L, 240L);
        assertThat(serials()).isSorted().hasSize(2000 - (int) count(FaultKind.LOSS));
        assertThat(sink.drops()).isEqualTo(Map.of(DropReason.INJECTED, count(FaultKind.LOSS)));
    }

    @Test
    void duplicatesCountAsFramesThatTheSwitchMade() {
        injectAbove(new FaultSettings(0, TENTH, 0, 0, 0, 1));
        transfer(2000);

        assertThat(count(FaultKind.DUPLICATE))
                .isBetween(160L, 240L)
                .isEqualTo(bench.total(PortCounter.ORIGINATED_FRAMES));
        assertThat(serials()).isSorted().hasSize(2000 + (int) count(FaultKind.DUPLICATE));
    }

    @Test
    void theNextFrameOvertakesAReorderedOne() {
        injectAbove(new FaultSettings(0, 0, 1_000_000, 0, 0, 1));
        transfer(5);

        assertThat(serials()).containsExactly(1, 0, 3, 2, 4);
        assertThat(count(FaultKind.REORDER)).isEqualTo(2);
    }

    @Test
    void corruptionFlipsOneBitBehindTheNetworkHeader() {
        injectAbove(new FaultSettings(0, 0, 0, 1_000_000, 0, 1));
        List<byte[]> sent = transfer(500);

        for (int n = 0; n < sent.size(); n++) {
            byte[] arrived = sink.received.get(n);
            assertThat(new BigInteger(arrived).xor(new BigInteger(sent.get(n))).bitCount()).isOne();
            assertThat(Arrays.mismatch(arrived, sent.get(n))).isGreaterThanOrEqualTo(14);
        }
    }

    @Test
    void clearingADelayFreesItsFramesAtOnceAndInOrder() {
        injectAbove(new FaultSettings(0, 0, 0, 0, 10_000 * MS, 1));
        source.send(frame().serial(0).to(sink.cna()));
        bench.run(10 * MS);
        injectAbove(FaultSettings.NONE);
        source.send(frame().serial(1).to(sink.cna()));

        bench.run(MS);
        assertThat(serials()).containsExactly(0, 1);
    }

    @Test
    void aShorterDelayAppliesToTheFramesThatWait() {
        injectAbove(new FaultSettings(0, 0, 0, 0, 10_000 * MS, 1));
        source.send(frame().serial(0).to(sink.cna()));
        bench.run(10 * MS);
        injectAbove(new FaultSettings(0, 0, 0, 0, 20 * MS, 1));
        source.send(frame().serial(1).to(sink.cna()));

        bench.run(10 * MS);
        assertThat(serials()).isEmpty();
        assertThat(bench.total(PortCounter.QUEUED_BYTES)).isEqualTo(160);
        bench.run(MS);
        assertThat(serials()).containsExactly(0);
        bench.run(10 * MS);
        assertThat(serials()).containsExactly(0, 1);
    }

    @Test
    void theSeedAloneDecidesWhichFramesAreStruck() {
        List<List<Integer>> arrivals =
                IntStream.of(7, 7, 8)
                        .mapToObj(
                                seed -> {
                                    sink.received.clear();
                                    injectAbove(new FaultSettings(TENTH, TENTH, 0, 0, 0, seed));
                                    transfer(200);
                                    return serials();
                                })
                        .toList();

        assertThat(arrivals.get(0)).isEqualTo(arrivals.get(1)).isNotEqualTo(arrivals.get(2));
    }

    @Test
    void theLinkRepairsEveryFaultUnderIt() {
        var faults = new FaultSettings(TENTH, TENTH, TENTH, TENTH, 2 * MS, 1);
        sink.port().inject(FaultSettings.NONE, faults, Arena.ofAuto());
        List<byte[]> sent = transfer(5000);

        assertThat(sink.received).containsExactlyElementsOf(sent);
        assertThat(FaultKind.values()).allMatch(kind -> count(kind) > 50);
        assertThat(sink.port().link().counters().get(LinkCounter.RETRANSMITS)).isPositive();
        assertThat(sink.port().link().counters().get(LinkCounter.SESSIONS)).isOne();
        assertThat(bench.drops()).isEmpty();
    }

    private void injectAbove(FaultSettings faults) {
        sink.port().inject(faults, FaultSettings.NONE, Arena.ofAuto());
    }

    private List<byte[]> transfer(int count) {
        List<byte[]> sent = source.send(count, n -> frame().length(300).serial(n).to(sink.cna()));
        bench.run(3000 * MS);
        bench.assertAtRest();
        return sent;
    }

    private long count(FaultKind kind) {
        return sink.port().injectedFaults().get(kind);
    }

    private List<Integer> serials() {
        return sink.received.stream().map(Frames::serialOf).toList();
    }
}
