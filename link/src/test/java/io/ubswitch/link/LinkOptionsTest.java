package io.ubswitch.link;

import static io.ubswitch.link.LinkPair.ETHERNET;
import static io.ubswitch.link.LinkPair.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Neighbour advertisement, shared credits, and noticing a quiet peer. */
class LinkOptionsTest {
    /** Four lanes of 1,000 cells, of which each keeps 250 in reserve. */
    private static final LinkSettings SHARED =
            ETHERNET.withLanes(4, 160 * 1000)
                    .withOptions(new LinkOptions(Neighbour.UNKNOWN, true, 0, null));

    private static final LinkSettings WATCHFUL =
            ETHERNET.withOptions(new LinkOptions(Neighbour.UNKNOWN, false, 60 * MS, null));

    /** A frame of this length costs ten cells. */
    private static final int TEN_CELLS = 1500;

    @Test
    void eachSideKnowsItsNeighbourWhileTheLinkIsUp() {
        var pair =
                new LinkPair(
                        1,
                        ETHERNET.withOptions(
                                new LinkOptions(Neighbour.ofSwitch("a", 7), false, 0, null)),
                        ETHERNET.withOptions(
                                new LinkOptions(Neighbour.ofEndpoint(0x202), false, 0, null)));
        pair.run(MS);

        assertThat(pair.b.link.neighbour().guid()).isEqualTo("fffe000003000000af63dc4c8601ec8c");
        assertThat(pair.b.link.neighbour().portIndex()).isEqualTo(7);
        assertThat(pair.b.link.leadsToSwitch()).isTrue();
        assertThat(pair.a.link.neighbour().guid()).isEqualTo("fffe0000010000000000000000000202");
        assertThat(pair.a.link.leadsToSwitch()).isFalse();

        pair.a.link.close();
        pair.run(MS);
        assertThat(pair.b.link.neighbour().isKnown()).isFalse();
    }

    @Test
    void aLaneMayTakeTheWholePoolButNoOtherLanesReserve() {
        var pair = LinkPair.connected(SHARED);
        pair.b.stalledLanes = 1;
        queue(pair, 0, 400);
        pair.run(100 * MS);
        assertThat(pair.b.received).hasSize((3000 + 250) / 10);

        pair.a.toSend.clear();
        queue(pair, 1, 1000);
        pair.run(20 * MS);
        assertThat(pair.b.received).hasSize(325 + 1000);

        pair.b.stalledLanes = 0;
        pair.run(10 * MS);
        assertThat(Stream.of(0, 1, 2, 3).map(pair.a.link::availableCells)).containsOnly(3250);
        assertThat(pair.b.downs).isEmpty();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    void sharedCreditsAllComeBackThroughFaultsAndRestarts(long seed) {
        var pair = new LinkPair(seed, SHARED, SHARED);
        pair.setFaults(0.05, 0.05, 0.05);
        for (int round = 0; round < 30; round++) {
            pair.b.stalledLanes = pair.random.nextInt(16);
            queue(pair, pair.random.nextInt(4), 150);
            pair.run(5 * MS);
            if (round % 10 == 9) {
                pair.a.restart();
            }
        }
        pair.b.stalledLanes = 0;
        pair.run(3000 * MS);

        assertThat(pair.b.downs).containsOnly(DownCause.PEER_RESTARTED);
        assertThat(pair.a.toSend).isEmpty();
        pair.setFaults(0, 0, 0);
        pair.a.restart();
        pair.run(10 * MS);
        assertThat(Stream.of(0, 1, 2, 3).map(pair.a.link::availableCells)).containsOnly(3250);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 0", "0, 1"})
    void aBusyLinkThatFailsEitherWayIsQuietInTimeAtBothEnds(double lossThere, double lossBack) {
        var pair = LinkPair.connected(WATCHFUL);
        keepBusy(pair, 500);
        assertThat(pair.a.quietReports).isEmpty();

        pair.a.wire.setFaults(lossThere, 0, 0);
        pair.b.wire.setFaults(lossBack, 0, 0);
        keepBusy(pair, 45);
        assertThat(pair.a.quietReports).isEmpty();
        keepBusy(pair, 30);
        assertThat(pair.a.quietReports).containsExactly(true);
        assertThat(pair.b.quietReports).containsExactly(true);

        pair.setFaults(0, 0, 0);
        pair.run(50 * MS);
        assertThat(pair.a.quietReports).containsExactly(true, false);
        assertThat(pair.b.received).hasSize(575);
    }

    @Test
    void anIdleLinkIsWatchedByItsKeepAlivesAlone() {
        var pair = LinkPair.connected(WATCHFUL);
        pair.assertCarriesFrames();
        pair.run(1000 * MS);
        pair.a.datagrams.clear();
        pair.run(1000 * MS);
        assertThat(pair.a.datagrams).hasSize(10);

        pair.setFaults(1, 0, 0);
        pair.run(400 * MS);
        assertThat(pair.a.quietReports).containsExactly(true);
    }

    @Test
    void neitherLossNorAPauseOfOurOwnMakesThePeerQuiet() {
        var pair = LinkPair.connected(WATCHFUL);
        pair.setFaults(0.05, 0.05, 0.05);
        for (int pause = 0; pause < 10; pause++) {
            keepBusy(pair, 300);
            pair.nowNs += 1000 * MS;
        }

        assertThat(pair.a.quietReports).isEmpty();
        assertThat(pair.b.quietReports).isEmpty();
    }

    private static void queue(LinkPair pair, int lane, int count) {
        Stream.generate(() -> pair.frame(lane, TEN_CELLS)).limit(count).forEach(pair.a.toSend::add);
    }

    private static void keepBusy(LinkPair pair, int milliseconds) {
        for (int ms = 0; ms < milliseconds; ms++) {
            pair.a.toSend.add(pair.frame(0, 64));
            pair.run(MS);
        }
    }
}
