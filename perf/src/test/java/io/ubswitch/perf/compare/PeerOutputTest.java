package io.ubswitch.perf.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The outputs are those of UCX 1.13.1 and libfabric 1.17.0. */
class PeerOutputTest {
    private static final String UCX_HEADINGS =
            "iterations,50.0_percentile_lat,avg_lat,overall_lat,avg_bw,overall_bw,avg_mr,"
                    + "overall_mr\n";

    @Test
    void ucxBandwidthAgreesWithItsMebibytes() throws IOException {
        Sample sample =
                new Ucx(List.of(), "ucp_put_bw", 65_536)
                        .parse(
                                UCX_HEADINGS
                                        + "2000,21.963,204.121,204.121,306.19,306.19,4899,4899\n");

        assertThat(sample.get(Metric.RATE)).isEqualTo(4899);
        assertThat(sample.get(Metric.BANDWIDTH)).isCloseTo(306.19 * 8 * 0.001048576, within(1e-3));
    }

    @Test
    void ucxLatencyIsFoundAmongOtherLines() throws IOException {
        String output =
                "a warning\n"
                        + UCX_HEADINGS
                        + "2000,9.973,57.231,57.231,0.13,0.13,17473,17473\nbye\n";

        assertThat(new Ucx(List.of(), "tag_lat", 8).parse(output).values())
                .isEqualTo(Map.of(Metric.MEDIAN, 9.973, Metric.MEAN, 57.231, Metric.RATE, 8736.5));
    }

    @Test
    void libfabricGivesTheMeanOfATransfer() throws IOException {
        String output =
                """
                bytes   #sent   #ack     total       time     MB/sec    usec/xfer   Mxfers/sec
                8       2k      =2k      31k         2.82s      0.01     704.68       0.00
                """;

        assertThat(new Libfabric(8).parse(output).get(Metric.MEAN)).isEqualTo(704.68);
    }

    @ParameterizedTest
    @CsvSource({"''", "'2000,1.0'", "'0,0.000,0.000,0.000,inf,inf,inf,inf'", "'0,0,0,0,0,0,0,0'"})
    void outputWithoutAFigureIsRefused(String line) {
        assertThatThrownBy(() -> new Ucx(List.of(), "tag_bw", 8).parse(UCX_HEADINGS + line))
                .hasMessageStartingWith("found no figure for overall_mr in: iterations");
    }
}
