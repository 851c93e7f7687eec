package io.ubswitch.wire.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlengthTest {
    @ParameterizedTest
    @CsvSource({
        "10, 0x0009, 1",
        "13, 0x0038, 2",
        "16, 0x003B, 2",
        "17, 0x0020, 2",
        "32, 0x002F, 2",
        "33, 0x0050, 3",
        "37, 0x0040, 3",
        "632, 0x03EF, 32",
        "633, 0x0400, 33",
        "647, 0x043A, 34",
        "4142, 0x1A21, 210",
        "10142, 0x3FEF, 512"
    })
    void knownLengths(int payload, int code, int flits) {
        assertThat(Plength.encode(payload)).isEqualTo(code);
        assertThat(Plength.decode(code)).isEqualTo(payload);
        assertThat(Plength.flits(payload)).isEqualTo(flits);
    }

    /** Lays a packet out byte by byte, as section 4.3.2.2 describes it, and reads the code off. */
    @Test
    void everyLengthAgreesWithItsFlits() {
        int block = 0;
        int usedInBlock = 4;
        int payloadInFlit = 0;
        for (int payload = 1; payload <= 10_142; payload++) {
            if (usedInBlock == 32 * 20 - 4) {
                block++;
                usedInBlock = 2;
                payloadInFlit = 0;
            } else if (usedInBlock % 20 == 0) {
                payloadInFlit = 0;
            }
            usedInBlock++;
            payloadInFlit++;
            int flits = Math.ceilDiv(usedInBlock + 4, 20);
            boolean endsInLastFlit = Math.ceilDiv(usedInBlock, 20) == flits;
            int tail =
                    endsInLastFlit || payloadInFlit > 16 ? payloadInFlit - 1 : payloadInFlit + 11;
            int code = block << 10 | (flits - 1) << 5 | tail;

            assertThat(Plength.encode(payload)).as("%d bytes", payload).isEqualTo(code);
            assertThat(Plength.decode(code)).isEqualTo(payload);
            assertThat(Plength.flits(payload)).isEqualTo(32 * block + flits);
        }
    }

    @Test
    void noOtherCodeDecodes() {
        assertThat(IntStream.rangeClosed(-1, 1 << 14).filter(code -> Plength.decode(code) != -1))
                .hasSize(10_142);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 10_143})
    void aLengthWithoutACodeIsRefused(int payload) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Plength.encode(payload))
                .withMessageContaining("not " + payload);
    }
}
