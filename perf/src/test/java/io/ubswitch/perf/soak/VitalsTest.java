package io.ubswitch.perf.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VitalsTest {
    private static final long MIB = 1 << 20;

    @ParameterizedTest
    @CsvSource({
        "HEAP, 10000000, 200000",
        "NATIVE, 90000000, 1000000",
        "DESCRIPTORS, 40, 1",
        "THREADS, 20, 1",
        "DISK, 1000, 400000",
        "RECORDER, 0, 2000000",
        "P99, 1000000, 2000000000"
    })
    void steadyGrowthIsAViolation(Gauge gauge, long start, long perMinute) {
        IntToLongFunction value =
                gauge == Gauge.P99
                        ? minute -> start + (long) minute * minute * minute * 1000
                        : minute -> start + minute * perMinute;

        assertThat(over(60, gauge, value).violations())
                .singleElement()
                .asString()
                .contains("GROWTH", gauge.label() + " of s0 grew");
    }

    @Test
    void warmUpSpikesAndOneStepAreNoLeak() {
        assertThat(over(60, Gauge.HEAP, minute -> Math.min(minute, 14) * 10 * MIB).verdict())
                .isEqualTo(Series.Verdict.FLAT);
        assertThat(over(60, Gauge.HEAP, minute -> minute % 7 == 0 ? minute * MIB : MIB).verdict())
                .isEqualTo(Series.Verdict.FLAT);
        assertThat(over(60, Gauge.HEAP, minute -> minute < 40 ? MIB : 9 * MIB).verdict())
                .isEqualTo(Series.Verdict.FLAT);
    }

    @Test
    void aShortRunIsNotCalledFlat() {
        assertThat(over(3, Gauge.HEAP, _ -> MIB).verdict()).isEqualTo(Series.Verdict.TOO_SHORT);
    }

    @Test
    void aRestartDoesNotHideALeak() {
        Vitals vitals = over(20, Gauge.THREADS, minute -> minute);
        for (int minute = 21; minute < 90; minute++) {
            vitals.add("s0", Gauge.THREADS, TimeUnit.MINUTES.toNanos(minute), 1, 5);
        }
        assertThat(vitals.verdict()).isEqualTo(Series.Verdict.GROWS);
    }

    private static Vitals over(int minutes, Gauge gauge, IntToLongFunction value) {
        var vitals = new Vitals();
        for (int minute = 0; minute <= minutes; minute++) {
            vitals.add("s0", gauge, TimeUnit.MINUTES.toNanos(minute), 0, value.applyAsLong(minute));
        }
        return vitals;
    }
}
