package io.ubswitch.link;

import static io.ubswitch.link.LinkPair.ETHERNET;
import static io.ubswitch.link.LinkPair.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class LinkDrainTest {
    private final LinkPair pair = LinkPair.connected(ETHERNET);

    @Test
    void theFlagsAreTwoForDrainingAndFourForClear() {
        pair.a.link.setDraining(true);
        assertThat(pair.a.link.awaitsPeerDrain()).isTrue();
        pair.run(MS);

        assertThat(lastFlags(pair.a)).isEqualTo("00000002");
        assertThat(lastFlags(pair.b)).isEqualTo("00000004");
        assertThat(pair.b.link.isPeerDraining()).isTrue();
        assertThat(pair.a.link.awaitsPeerDrain()).isFalse();
        pair.assertCarriesFrames();

        pair.a.link.setDraining(false);
        pair.run(MS);
        assertThat(lastFlags(pair.a)).isEqualTo("00000000");
        assertThat(pair.b.link.isPeerDraining()).isFalse();
    }

    @Test
    void thePeerIsNotClearWhileAFrameOfItsIsMissing() {
        pair.b.pathBytes = 500;
        pair.b.toSend.add(pair.frame(0, 1000));
        pair.a.link.setDraining(true);
        pair.run(5 * MS);
        assertThat(pair.b.link.isPeerDraining()).isTrue();
        assertThat(pair.a.link.awaitsPeerDrain()).isTrue();

        pair.b.pathBytes = Integer.MAX_VALUE;
        pair.run(20 * MS);

        assertThat(pair.a.received).hasSize(1);
        assertThat(pair.a.link.awaitsPeerDrain()).isFalse();
    }

    @Test
    void aLateAnswerToAnEarlierDrainDoesNotEndTheNext() {
        pair.a.link.setDraining(true);
        pair.b.pathBytes = 0;
        pair.run(MS);
        assertThat(lastFlags(pair.b)).isEqualTo("00000004");
        pair.a.link.setDraining(false);
        pair.run(MS / 100);
        pair.a.link.setDraining(true);

        pair.a.receive(pair.b.sent(LinkHeader.STATUS).getLast());

        assertThat(pair.a.link.awaitsPeerDrain()).isTrue();
    }

    @Test
    void aRestartedPeerHearsOfTheDrainAsItsLinkComesUp() {
        pair.a.link.setDraining(true);
        pair.b.restart();

        while (!pair.b.link.isUp()) {
            pair.run(MS / 100);
        }

        assertThat(pair.b.link.isPeerDraining()).isTrue();
    }

    private static String lastFlags(LinkPair.Side side) {
        return HexFormat.of().formatHex(side.sent(LinkHeader.STATUS).getLast(), 20, 24);
    }
}
