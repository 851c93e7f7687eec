package io.ubswitch.lab;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataPatternTest {
    private final DataPattern pattern = new DataPattern(7);

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 8, 9, 301})
    void findsEachWrongByte(int length) {
        MemorySegment memory = filled(length, 4096);
        assertThat(pattern.wrongBytes(memory, 4096)).isZero();
        for (int at = 0; at < length; at++) {
            memory.set(JAVA_BYTE, at, (byte) (memory.get(JAVA_BYTE, at) ^ 1 << at % 8));
            assertThat(pattern.wrongBytes(memory, 4096)).isEqualTo(at + 1);
        }
    }

    @Test
    void aPartAgreesWithTheWhole() {
        assertThat(filled(100, 0).asSlice(48, 13).mismatch(filled(13, 48))).isEqualTo(-1);
    }

    @Test
    void catchesMisplacedStaleAndMissingData() {
        MemorySegment block = filled(4096, 0);
        assertThat(pattern.wrongBytes(block, 4096)).isGreaterThan(3000);
        assertThat(pattern.wrongBytes(block, 1L << 32)).isGreaterThan(3000);
        assertThat(new DataPattern(8).wrongBytes(block, 0)).isGreaterThan(2000);
        assertThat(new DataPattern(8).wrongBytes(block.asSlice(0, 1), 0)).isOne();
        assertThat(pattern.wrongBytes(block.fill((byte) 0), 0)).isGreaterThan(4000);
    }

    private MemorySegment filled(int length, long position) {
        MemorySegment memory = MemorySegment.ofArray(new byte[length]);
        pattern.fill(memory, position);
        return memory;
    }
}
