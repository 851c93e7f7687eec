package io.ubswitch.endpoint.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ubswitch.endpoint.service.ServiceMode;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An endpoint's memory grows with its peers plus its Jetties, and not with their product. */
class ScaleTest {
    /** How many peers each Jetty talks to. With 1,000 it is all ten million pairs. */
    private static final int ROUNDS = Integer.getInteger("ubswitch.scale.rounds", 3);

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void tenThousandJettiesTalkToAThousandPeersAndNewPairsCostNothing() {
        var crowd = new Crowd(1000, 10_000, ServiceMode.ROI);
        crowd.write(jetty -> jetty);
        long bytes = crowd.bytes();

        for (int round = 1; round < ROUNDS; round++) {
            int shift = round;
            crowd.write(jetty -> jetty + shift);
        }

        long laterBytes = crowd.bytes();
        IO.println("1,000 peers and 10,000 Jetties: " + bytes + " bytes, then " + laterBytes);
        assertThat(crowd.peers()).allMatch(peer -> peer.bytes[0] == (byte) ROUNDS);
        assertThat(laterBytes - bytes).as("less than a byte a pair").isLessThan(10_000);
        assertThat(laterBytes).isLessThan(20 << 20);
        crowd.centre.engine.closeJetties();
        assertThat(crowd.bytes()).isLessThan(laterBytes);
    }

    @Test
    void aJettyCostsTheSameWithFewPeersOrMany() {
        long few = bytesAfterAllPairs(4, 128);
        long morePeers = bytesAfterAllPairs(32, 128) - few;
        long moreJetties = bytesAfterAllPairs(4, 256) - few;
        long moreOfBoth = bytesAfterAllPairs(32, 256) - few;

        IO.println(morePeers / 28 + " bytes a peer, " + moreJetties / 128 + " bytes a Jetty");
        assertThat(moreOfBoth).isCloseTo(morePeers + moreJetties, withinPercentage(5));
    }

    @Test
    void aPeerKeepsNothingOfTheJettiesThatOnceAllWroteToIt() {
        // Both are more than a channel has in flight, so its own tables are at their largest.
        long afterFew = bytesLeftByABurst(2500);
        long afterMany = bytesLeftByABurst(10_000);

        IO.println(afterMany + " bytes a peer after a full window");
        assertThat(afterMany).isCloseTo(afterFew, withinPercentage(5));
    }

    @Test
    void rotKeepsAContextForEachPairUntilItsJettyCloses() {
        var crowd = new Crowd(20, 100, ServiceMode.ROT);
        writeAllPairs(crowd);

        IO.println((crowd.bytes() - bytesAfterAllPairs(20, 100)) / 2000 + " bytes a pair of ROT");
        assertThat(crowd.peers()).allMatch(peer -> peer.engine.entity().sequenceContexts() == 100);
        crowd.jetties.subList(0, 30).forEach(crowd.centre.engine::closeJetty);
        crowd.settle();
        assertThat(crowd.peers()).allMatch(peer -> peer.engine.entity().sequenceContexts() == 70);
    }

    private static long bytesAfterAllPairs(int peers, int jetties) {
        var crowd = new Crowd(peers, jetties, ServiceMode.ROI);
        writeAllPairs(crowd);
        return crowd.bytes();
    }

    private static void writeAllPairs(Crowd crowd) {
        for (int round = 0; round < crowd.peers().size(); round++) {
            int shift = round;
            crowd.write(jetty -> jetty + shift);
        }
    }

    private static long bytesLeftByABurst(int jetties) {
        var crowd = new Crowd(2, jetties, ServiceMode.ROI);
        crowd.write(_ -> 0);
        long bytes = crowd.bytes();
        crowd.write(_ -> 1);
        return crowd.bytes() - bytes;
    }
}
