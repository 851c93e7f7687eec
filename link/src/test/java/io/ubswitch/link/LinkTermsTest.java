package io.ubswitch.link;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkTermsTest {
    private static LinkOffer offer(int lanes, int cellSizes) {
        return new LinkOffer(lanes, cellSizes, 1472, 8 << 20, 2 << 20, true);
    }

    @Test
    void theSmallestCommonCellWinsAndEightFlitsIsTheFallback() {
        assertThat(LinkTerms.negotiate(offer(1, 0x30), offer(1, 0x70)).cellShift()).isEqualTo(4);
        assertThat(LinkTerms.negotiate(offer(1, 0x20), offer(1, 0x10)).cellShift()).isEqualTo(3);
    }

    @Test
    void lanesAreThoseBothOffer() {
        assertThat(LinkTerms.negotiate(offer(0xFFFF, 8), offer(0x000F, 8)).laneCount())
                .isEqualTo(4);
        assertThat(LinkTerms.negotiate(offer(0xFFFF, 8), offer(0x000E, 8))).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "1472, 8388608, 1472, 1024",
        "65507, 8388608, 65507, 32",
        "1472, 425984, 1472, 71",
        "65507, 425984, 17237, 8"
    })
    void segmentsAndWindowFitTheSmallerSide(int path, int socket, int segmentBytes, int window) {
        var large = new LinkOffer(1, 8, 65_507, 8 << 20, 2 << 20, true);
        var small = new LinkOffer(1, 8, path, socket, 2 << 20, true);

        assertThat(LinkTerms.negotiate(large, small))
                .isEqualTo(LinkTerms.negotiate(small, large))
                .isEqualTo(new LinkTerms(1, 3, segmentBytes, window));
    }

    @ParameterizedTest
    @CsvSource({
        "511, 425984, 65536",
        "-1, 425984, 65536",
        "1472, -5, 65536",
        "1472, 425984, 8192",
        "1472, 425984, -2147483648"
    })
    void absurdOffersAreRefused(int path, int socket, int retry) {
        assertThat(LinkTerms.negotiate(offer(1, 8), new LinkOffer(1, 8, path, socket, retry, true)))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({"10, 1", "632, 4", "633, 5", "4142, 27", "10142, 64"})
    void aFrameCostsWholeCells(int payloadBytes, int cells) {
        assertThat(new LinkTerms(1, 3, 1472, 8).cells(4 + payloadBytes)).isEqualTo(cells);
    }
}
