package io.ubswitch.link;

import static io.ubswitch.link.LinkPair.MS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Both ends believe in large datagrams, and the path between them silently drops those. */
class PathProbeTest {
    private static final LinkSettings JUMBO = LinkSettings.defaults(65_507, 8 << 20);

    @ParameterizedTest
    @CsvSource({
        "65507, 65507, 65507",
        "8972,  65507, 8972",
        "1472,  1472,  1472",
        "65507, 1471,  1452",
        "1252,  8972,  1232",
        "548,   548,   548"
    })
    void settlesOnWhatCrossesBothWays(int there, int back, int expected) {
        var pair = new LinkPair(1, JUMBO, JUMBO);
        pair.a.pathBytes = there;
        pair.b.pathBytes = back;
        pair.run(100 * MS);

        assertThat(pair.a.link.pathBytes()).isEqualTo(expected);
        assertThat(pair.b.link.pathBytes()).isEqualTo(expected);
        pair.assertCarriesFrames();
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("io.ubswitch.link.LinkTransferTest#seeds")
    void lossIsNotTakenForANarrowPath(long seed) {
        var pair = new LinkPair(seed, JUMBO, JUMBO);
        pair.a.pathBytes = 1472;
        pair.setFaults(0.05, 0.05, 0.05);
        pair.run(1000 * MS);

        assertThat(pair.a.link.pathBytes()).isEqualTo(1472).isEqualTo(pair.b.link.pathBytes());
    }

    @Test
    void aPathThatNarrowsIsProbedAgain() {
        var pair = LinkPair.connected(JUMBO);
        pair.a.pathBytes = 1472;
        pair.a.toSend.add(pair.frame(0, 8300));
        pair.run(2500 * MS);

        assertThat(pair.a.downs).containsExactly(DownCause.PATH_NARROWED);
        assertThat(pair.a.link.pathBytes()).isEqualTo(1472);
        pair.assertCarriesFrames();
    }

    @Test
    void aPathTooNarrowForAnyLinkStaysDownUntilItWidens() {
        var pair = new LinkPair(1, JUMBO, JUMBO);
        pair.a.pathBytes = 500;
        pair.run(5000 * MS);
        assertThat(pair.a.link.counters().get(LinkCounter.SESSIONS)).isZero();

        pair.a.pathBytes = 1472;
        pair.run(500 * MS);
        pair.assertCarriesFrames();
    }
}
