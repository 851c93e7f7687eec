package io.ubswitch.endpoint.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The built-in congestion controls, against the switch's default thresholds. */
class IncastTest {
    @ParameterizedTest(name = "{0} at {1} Mb/s over {2} us, jitter {3}")
    @CsvSource({
        "CAQM, 1000, 100, true",
        "LDCP, 1000, 100, true",
        "DCQCN, 1000, 100, true",
        "FECN_RTT, 1000, 100, true",
        "CTP, 1000, 100, true"
    })
    void sixteenSendersShareAPort(
            Incast.Control control, long megabits, long delayUs, boolean isJittery) {
        Incast.Result result = new Incast(control, 16, megabits, 1000 * delayUs, isJittery).run(1);

        assertThat(result.use()).isBetween(0.9, 1.01);
        assertThat(result.fairness()).isGreaterThanOrEqualTo(0.95);
        assertThat(result.peakQueueBytes()).as("under one lane's credit").isLessThan(640 << 10);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({
        "CAQM, 100, 500, false",
        "CAQM, 10000, 10, false",
        "LDCP, 100, 500, false",
        "LDCP, 10000, 10, false",
        "DCQCN, 100, 500, false",
        "DCQCN, 10000, 10, false",
        "DCQCN, 10000, 500, false",
        "CTP_RTT, 1000, 100, false"
    })
    void theyDoSoAtOtherRatesAndDelays(
            Incast.Control control, long megabits, long delayUs, boolean isJittery) {
        sixteenSendersShareAPort(control, megabits, delayUs, isJittery);
    }

    @ParameterizedTest
    @EnumSource(names = {"CAQM", "LDCP", "DCQCN", "CTP"})
    void aBystanderKeepsItsRate(Incast.Control control) {
        assertThat(new Incast(control, 16, 1000, 100_000, false).bystandersShare(1))
                .isGreaterThan(0.8);
    }

    @Test
    void withoutControlTheQueueSpreadsToABystander() {
        var incast = new Incast(Incast.Control.NONE, 16, 1000, 100_000, false);

        assertThat(incast.bystandersShare(1)).isLessThan(0.2);
        assertThat(incast.run(1).meanQueueBytes()).isGreaterThan(8 << 20);
    }

    @ParameterizedTest
    @EnumSource(names = {"CAQM", "LDCP", "DCQCN", "CTP"})
    void oneSenderFillsAPacedPort(Incast.Control control) {
        assertThat(new Incast(control, 1, 1000, 500_000, false).run(1).use()).isGreaterThan(0.95);
    }

    /** Over this delay, one lane's credit is good for about 5 Gb/s. */
    @Test
    void oneSenderFillsAnUnpacedPort() {
        double most = new Incast(Incast.Control.NONE, 1, 0, 1_000_000, false).run(1).use();
        for (var control :
                List.of(Incast.Control.CAQM, Incast.Control.LDCP, Incast.Control.DCQCN)) {
            assertThat(new Incast(control, 1, 0, 1_000_000, false).run(1).use())
                    .as("%s", control)
                    .isGreaterThan(0.9 * most);
        }
    }

    /** Prints the table of docs/congestion.md. */
    @ParameterizedTest
    @EnumSource
    @EnabledIfSystemProperty(named = "tables", matches = "true", disabledReason = "takes a minute")
    @SuppressWarnings("SystemOut")
    void printResults(Incast.Control control) {
        System.out.printf(
                "| %s | %s | %s | %s | %s | %s | %.0f%% |%n",
                control,
                new Incast(control, 16, 100, 500_000, false).run(1),
                new Incast(control, 16, 1000, 100_000, false).run(1),
                new Incast(control, 16, 10_000, 10_000, false).run(1),
                new Incast(control, 16, 10_000, 500_000, false).run(1),
                new Incast(control, 16, 10_000, 10_000, true).run(1),
                100 * new Incast(control, 16, 1000, 100_000, false).bystandersShare(1));
    }
}
