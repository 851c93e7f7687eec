package io.ubswitch.link;

import static io.ubswitch.link.LinkPair.ETHERNET;
import static io.ubswitch.link.LinkPair.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LinkSessionTest {
    private final LinkPair pair = LinkPair.connected(ETHERNET);

    @Test
    void anIdleLinkStaysUpOnOneStatusPerKeepAlive() {
        pair.a.datagrams.clear();
        pair.run(10_000 * MS);

        assertThat(pair.a.downs).isEmpty();
        assertThat(pair.a.datagrams).hasSize(100);
    }

    @Test
    void silenceEndsTheSessionAndTheLinkReturnsWithThePath() {
        pair.setFaults(1, 0, 0);
        pair.run(2900 * MS);
        assertThat(pair.a.link.isUp()).isTrue();
        pair.run(300 * MS);
        assertThat(pair.a.downs).containsExactly(DownCause.PEER_SILENT);

        pair.setFaults(0, 0, 0);
        pair.run(200 * MS);
        pair.assertCarriesFrames();
    }

    @Test
    void aPauseOfOurOwnIsNotTakenForADeadPeer() {
        pair.nowNs += 60_000 * MS;
        pair.run(500 * MS);

        assertThat(pair.a.downs).isEmpty();
        assertThat(pair.b.downs).isEmpty();
    }

    @Test
    void aRestartedPeerIsBackWithinAMillisecond() {
        pair.b.restart();
        pair.run(MS);

        assertThat(pair.a.downs).containsExactly(DownCause.PEER_RESTARTED);
        assertThat(pair.a.link.isUp()).isTrue();
        pair.assertCarriesFrames();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("io.ubswitch.link.LinkTransferTest#seeds")
    void restartsAtAnyMomentUnderFaultsEndInAWorkingLink(long seed) {
        var shaky = new LinkPair(seed, ETHERNET, ETHERNET);
        shaky.setFaults(0.2, 0.2, 0.2);
        for (int i = 0; i < 20; i++) {
            (shaky.random.nextBoolean() ? shaky.a : shaky.b).restart();
            shaky.run(shaky.random.nextLong(1, 300_000));
        }
        shaky.setFaults(0, 0, 0);
        shaky.run(3500 * MS);

        shaky.assertCarriesFrames();
    }

    @Test
    void aRestartedPeerIsGrantedOnlyTheStorageThatIsFree() {
        pair.b.stalledLanes = -1;
        pair.a.toSend.add(pair.frame(2, 4146));
        pair.run(MS);
        pair.a.restart();
        pair.run(MS);
        assertThat(pair.a.link.availableCells(2)).isEqualTo(4095 - 27);

        pair.b.stalledLanes = 0;
        pair.run(5 * MS);
        assertThat(pair.a.link.availableCells(2)).isEqualTo(4095);
    }

    @Test
    void closingTellsThePeerAfterTheLastData() {
        pair.a.toSend.add(pair.frame(0, 64));
        pair.run(1);
        pair.a.link.close();
        pair.run(MS);

        assertThat(pair.b.received).hasSize(1);
        assertThat(pair.b.downs).containsExactly(DownCause.PEER_CLOSED);
        assertThat(pair.a.link.nextDeadlineNs()).isEqualTo(Link.NO_DEADLINE);
    }

    @Test
    void replayingAnEarlierLifeDisturbsNothing() {
        pair.assertCarriesFrames();
        pair.a.link.close();
        pair.a.restart();
        pair.run(10 * MS);
        pair.b.downs.clear();
        pair.b.received.clear();

        for (byte[] old : List.copyOf(pair.a.datagrams)) {
            pair.b.receive(old);
            pair.run(MS);
        }

        assertThat(pair.b.downs).isEmpty();
        assertThat(pair.b.received).isEmpty();
        assertThat(pair.b.link.counters().get(LinkCounter.WRONG_SESSION)).isPositive();
        pair.assertCarriesFrames();
    }

    @Test
    void aLinkLoopedBackToItselfStaysDown() {
        var lone = new LinkPair(1, ETHERNET, ETHERNET);
        for (int i = 0; i < 5; i++) {
            lone.a.link.flush(i * 100 * MS);
            lone.a.wire.setFaults(1, 0, 0);
            lone.a.receive(lone.a.datagrams.getLast());
        }

        assertThat(lone.a.datagrams)
                .hasSize(5)
                .allMatch(datagram -> datagram[1] == LinkHeader.HELLO);
        assertThat(lone.a.link.isUp()).isFalse();
    }

    @Test
    void truncatedPaddedAndRandomDatagramsAreCountedAndHarmless() {
        pair.assertCarriesFrames();
        int bad = 0;
        for (byte[] good : List.copyOf(pair.a.datagrams)) {
            for (int length = 0; length < good.length + 20; length++) {
                if (length != good.length) {
                    pair.b.receive(Arrays.copyOf(good, length));
                    bad++;
                }
            }
        }
        for (int i = 0; i < 5000; i++, bad++) {
            byte[] noise = new byte[pair.random.nextInt(4, 300)];
            pair.random.nextBytes(noise);
            if (i % 2 == 0) {
                noise[0] = 1;
                noise[1] = (byte) (i % 6);
                noise[2] = (byte) (noise.length >> 8);
                noise[3] = (byte) noise.length;
            }
            pair.b.receive(noise);
        }

        assertThat(pair.b.malformed + pair.b.link.counters().get(LinkCounter.WRONG_SESSION))
                .isEqualTo(bad);
        assertThat(pair.b.downs).isEmpty();
        pair.assertCarriesFrames();
    }

    @Test
    void anotherProtocolVersionIsCounted() {
        byte[] hello = pair.a.datagrams.getFirst().clone();
        hello[0] = 2;
        pair.b.receive(hello);

        assertThat(pair.b.link.counters().get(LinkCounter.WRONG_VERSION)).isEqualTo(1);
    }

    @Test
    void anInvalidLengthInTheStreamStartsANewSession() {
        byte[] frame = pair.frame(0, 64);
        frame[3] = 0x1F; // Tail code 31 is reserved.
        pair.a.toSend.add(frame);
        pair.run(200 * MS);

        assertThat(pair.b.downs).containsExactly(DownCause.PROTOCOL_ERROR);
        assertThat(pair.b.received).isEmpty();
        pair.assertCarriesFrames();
    }

    @Test
    void aFrameSentWithoutCreditStartsANewSession() {
        var narrow = LinkPair.connected(ETHERNET.withLanes(1, LinkSettings.MIN_LANE_BYTES));
        narrow.a.wire.setFaults(1, 0, 0);
        narrow.a.toSend.add(narrow.frame(0, 64));
        narrow.run(1);
        byte[] datagram = narrow.a.sent(LinkHeader.DATA).getFirst();

        for (int sequence = 0; sequence <= 128; sequence++) {
            datagram[19] = (byte) sequence;
            narrow.b.receive(datagram);
        }

        assertThat(narrow.b.received).hasSize(128);
        assertThat(narrow.b.downs).containsExactly(DownCause.PROTOCOL_ERROR);
    }

    @ParameterizedTest(name = "type {0}, {1} cells")
    @CsvSource({"2, 65535, false", "2, 65536, true", "3, 65535, false", "3, 65536, true"})
    void aGrantOfMoreThanAnyReceiverMayGiveStartsANewSession(
            int type, int cells, boolean isOverflow) {
        pair.b.wire.setFaults(1, 0, 0);
        if (type == LinkHeader.DATA) {
            pair.b.toSend.add(pair.frame(0, 64));
        }
        pair.run(type == LinkHeader.DATA ? 1 : 150 * MS);
        byte[] datagram = pair.b.sent(type).getLast();
        ByteBuffer.wrap(datagram).putInt(type == LinkHeader.DATA ? 20 : 24, cells); // Lane 0's.
        pair.a.receive(datagram);
        pair.b.wire.setFaults(0, 0, 0);

        if (isOverflow) {
            assertThat(pair.a.downs).containsExactly(DownCause.PROTOCOL_ERROR);
            pair.run(200 * MS);
            pair.assertCarriesFrames();
        } else {
            assertThat(pair.a.downs).isEmpty();
            assertThat(pair.a.link.availableCells(0)).isEqualTo(cells);
        }
    }
}
