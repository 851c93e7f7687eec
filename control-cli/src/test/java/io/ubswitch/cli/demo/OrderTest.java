package io.ubswitch.cli.demo;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderTest {
    @ParameterizedTest
    @CsvSource({"2, 64, 1", "-1, 64, 1", "0, 64, 8193", "1, 4097, 8192", "1, -64, 1"})
    void anOrderThatTheTargetCannotCarryOutIsRefused(int kind, int blockBytes, int blocks) {
        var memory = MemorySegment.ofArray(new int[] {kind, 1, blockBytes, blocks});

        assertThatIOException().isThrownBy(() -> Order.read(memory));
    }
}
