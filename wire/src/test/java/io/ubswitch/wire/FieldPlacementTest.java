package io.ubswitch.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.layout.BitField;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every accessor touches exactly the bits that the specification gives its field. */
class FieldPlacementTest {
    private static final int ROUNDS = 24;

    static List<Figure> figures() {
        return Figure.ALL;
    }

    @ParameterizedTest
    @MethodSource("figures")
    void accessorsReadAndWriteTheirBitsAndNoOthers(Figure figure) {
        var random = new Random(1);
        for (Figure.Span field : figure.fields()) {
            int below = figure.bits() - field.bit() - field.width();
            BigInteger mask = BigInteger.TWO.pow(field.width()).subtract(BigInteger.ONE);
            for (int round = 0; round < ROUNDS; round++) {
                int offset = round % 4;
                byte[] bytes = new byte[offset + figure.bits() / Byte.SIZE];
                random.nextBytes(bytes);
                var buffer = MemorySegment.ofArray(bytes);
                BigInteger before = number(buffer);
                var value = new BigInteger(field.width(), random);

                assertThat(figure.flyweight().get(field.name(), buffer, offset))
                        .as("reading %s", field)
                        .isEqualTo(before.shiftRight(below).and(mask).longValue());
                figure.flyweight().set(field.name(), buffer, offset, value.longValue());
                assertThat(number(buffer))
                        .as("writing %s", field)
                        .isEqualTo(before.andNot(mask.shiftLeft(below)).or(value.shiftLeft(below)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("figures")
    void layoutListsEveryFieldAtItsPlace(Figure figure) {
        assertThat(figure.header().minLength() * Byte.SIZE).isEqualTo(figure.bits());
        assertThat(figure.header().layout().fields())
                .filteredOn(BitField.class::isInstance)
                .map(BitField.class::cast)
                .map(field -> new Figure.Span(field.name(), field.bit(), field.width()))
                .containsAll(figure.fields());
    }

    @Test
    void onlyHeadersMadeOfListsOrWideFieldsLackAFigure() {
        assertThat(Arrays.asList(Header.values()))
                .filteredOn(header -> Figure.ALL.stream().noneMatch(f -> f.header() == header))
                .containsExactly(Header.CRD_NUM, Header.PARAM_EXCHG, Header.EIDH256, Header.BEETAH);
    }

    @Test
    void headersFitTheParsersWordOfPresenceBits() {
        assertThat(Header.values()).hasSizeLessThanOrEqualTo(Long.SIZE);
    }

    private static BigInteger number(MemorySegment buffer) {
        return new BigInteger(1, buffer.toArray(ValueLayout.JAVA_BYTE));
    }
}
