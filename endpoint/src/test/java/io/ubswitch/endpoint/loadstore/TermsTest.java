package io.ubswitch.endpoint.loadstore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TermsTest {
    @ParameterizedTest(name = "{4}")
    @CsvSource({
        "0x10000000000, 0x1000000, 1, 0, 1 TiB",
        "0x1000000, 0x1000000, 0, 64, 16 MiB",
        "0x1000000, 64, 1, 0, 262144 ranges"
    })
    void theLimitIsTakenAndMoreIsRefused(
            long bytes, int range, int moreBytes, int moreRange, String message) {
        assertThat(Terms.of(bytes, range, Terms.USUAL_LEASE).length()).isEqualTo(bytes);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Terms.of(bytes + moreBytes, range + moreRange, Terms.USUAL_LEASE))
                .withMessageContaining(message);
    }
}
