package io.ubswitch.perf.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {
    @ParameterizedTest
    @CsvSource({"7,7", "7B,7", "64K,65536", "64kb,65536", "1.5 MiB,1572864", "1g,1073741824"})
    void readsSizes(String text, long bytes) {
        assertThat(new Arguments.Size().convert(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"2.5,2500000000", "100mbit,100000000", "8 Kbps,8000", "1G,1000000000"})
    void readsRates(String text, long bitsPerSecond) {
        assertThat(new Arguments.BitRate().convert(text)).isEqualTo(bitsPerSecond);
    }

    @ParameterizedTest
    @CsvSource({"10,10000000000", ".5,500000000", "2s,2000000000"})
    void readsSeconds(String text, long ns) {
        assertThat(new Arguments.Seconds().convert(text)).isEqualTo(ns);
    }

    @ParameterizedTest
    @CsvSource({"0,0.00", "0.00000123456,0.000001235", "0.5,0.50", "12345678.905,12345678.91"})
    void writesFiguresAsPlainNumbers(double value, String text) {
        assertThat(Figure.measure("x", value).text()).isEqualTo(text);
    }
}
