package io.ubswitch.link;

import static io.ubswitch.link.LinkPair.ETHERNET;
import static io.ubswitch.link.LinkPair.MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.link.Lph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinkTransferTest {
    static LongStream seeds() {
        return LongStream.range(0, 30);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everyFrameArrivesOnceInOrderAndEveryCreditComesBack(long seed) {
        var settings =
                LinkSettings.defaults(
                                seed % 2 == 0 ? 1472 : 65_507, seed % 3 == 0 ? 425_984 : 8 << 20)
                        .withLanes(4, 160 * 200);
        var pair = new LinkPair(seed, settings, settings);
        double rate = seed < 25 ? 0.05 : 0.3;
        pair.setFaults(rate, rate, rate);
        List<byte[]> fromA = randomFrames(pair);
        List<byte[]> fromB = randomFrames(pair);
        pair.a.toSend.addAll(fromA);
        pair.b.toSend.addAll(fromB);

        pair.run(20_000 * MS);

        assertThat(Arrays.deepEquals(pair.b.received.toArray(), fromA.toArray())).isTrue();
        assertThat(Arrays.deepEquals(pair.a.received.toArray(), fromB.toArray())).isTrue();
        for (var side : List.of(pair.a, pair.b)) {
            assertThat(side.downs).isEmpty();
            assertThat(side.link.counters().get(LinkCounter.RETRANSMITS)).isPositive();
            assertThat(side.link.awaitsAck()).isFalse();
            for (int lane = 0; lane < 4; lane++) {
                assertThat(side.link.availableCells(lane)).isEqualTo(200);
            }
        }
    }

    @Test
    void smallFramesShareADatagramAndLargeOnesSpanEqualSegments() {
        var pair = LinkPair.connected(ETHERNET);
        pair.a.toSend.addAll(List.of(pair.frame(0, 64), pair.frame(1, 64), pair.frame(0, 4200)));

        pair.run(1);

        assertThat(pair.a.sent(LinkHeader.DATA))
                .extracting(datagram -> datagram.length)
                .containsExactly(1472, 1472, 24 + 64 + 64 + 4200 - 2 * 1448);
    }

    @Test
    void onlyTheLostDatagramIsRepeated() {
        var pair = LinkPair.connected(ETHERNET);
        pair.a.wire.setFaults(1, 0, 0);
        pair.a.toSend.add(pair.frame(0, 100));
        pair.run(1);
        pair.a.wire.setFaults(0, 0, 0);
        pair.a.toSend.add(pair.frame(0, 10_000));

        pair.run(MS / 2);

        assertThat(pair.b.received).extracting(frame -> frame.length).containsExactly(100, 10_000);
        assertThat(pair.a.link.counters().get(LinkCounter.RETRANSMITS)).isEqualTo(1);
    }

    @Test
    void aPausedPeerIsSentOneWindowAndNoRepeats() {
        var pair = LinkPair.connected(ETHERNET);
        pair.b.isPaused = true;
        for (int i = 0; i < 300; i++) {
            pair.a.toSend.add(pair.frame(0, 1448));
        }

        pair.run(2000 * MS);
        assertThat(pair.a.sent(LinkHeader.DATA)).hasSize(71);

        pair.b.isPaused = false;
        pair.run(100 * MS);
        assertThat(pair.b.received).hasSize(300);
        assertThat(pair.a.link.counters().get(LinkCounter.RETRANSMITS)).isZero();
    }

    @Test
    void aLaneWithoutCreditStopsNoOtherLane() {
        var pair = LinkPair.connected(ETHERNET.withLanes(2, 160 * 270));
        pair.b.stalledLanes = -1;
        for (int i = 0; i < 11; i++) {
            pair.a.toSend.add(pair.frame(0, 4146)); // 27 cells
        }

        pair.run(1000 * MS);
        assertThat(pair.b.received).hasSize(10);
        assertThat(pair.a.link.canSend(0, 14)).isFalse();
        assertThat(pair.a.link.canSend(1, 4146)).isTrue();

        pair.b.stalledLanes = 0;
        pair.run(MS);
        assertThat(pair.b.received).hasSize(11);
    }

    @Test
    void aConversationNeedsNoStatusDatagrams() {
        var pair = LinkPair.connected(ETHERNET);
        pair.a.datagrams.clear();
        for (int i = 0; i < 200; i++) {
            (i % 2 == 0 ? pair.a : pair.b).toSend.add(pair.frame(0, 64));
            pair.run(30_000);
        }

        assertThat(pair.a.received).hasSize(100);
        assertThat(pair.a.sent(LinkHeader.STATUS)).isEmpty();
    }

    @Test
    void creditTotalsWrap() {
        var credits = new SendCredits(false, 0);
        for (int total = 60_000; total < 40_000_000; total += 60_000) {
            assertThat(credits.onLimit(3, total & 0xFF_FFFF)).isTrue();
            assertThat(credits.availableCells(3)).isEqualTo(60_000);
            credits.spend(3, 60_000);
        }
    }

    private static List<byte[]> randomFrames(LinkPair pair) {
        var frames = new ArrayList<byte[]>();
        for (int i = 0; i < 1500; i++) {
            int limit = pair.random.nextBoolean() ? 100 : Lph.MAX_FRAME_LENGTH;
            frames.add(pair.frame(pair.random.nextInt(4), pair.random.nextInt(5, limit + 1)));
        }
        return frames;
    }
}
