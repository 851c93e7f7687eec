package io.ubswitch.lab.read;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabLimitsTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    rate: %dgbit                                     | 100000        | rate
                    delay: %dms                                      | 10000         | delay
                    tasks: [{from: h0, to: h1, size: %d}]            | 1099511627776 | size
                    tasks: [{from: h0, to: h1, size: 1, delay: %ds}] | 3600          | delay
                    """)
    void theLimitIsTakenAndOneMoreIsRefused(String line, long limit, String key) {
        String lab = "topology: line:2\n" + line;

        assertThatNoException().isThrownBy(() -> Plans.parse(lab.formatted(limit), "f"));
        assertThatThrownBy(() -> Plans.parse(lab.formatted(limit + 1), "f"))
                .hasMessageStartingWith("f:2: " + key + ": ");
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"routes", "events", "faults"})
    void aListOfMoreThanAMillionIsRefused(String key) {
        String lab = "topology: line:2\n%s:\n%s".formatted(key, "- 0\n".repeat(1_000_001));

        assertThatThrownBy(() -> Plans.parse(lab, "f"))
                .hasMessageContaining(key + ": 1000001 entries are too many; the limit is 1000000");
    }
}
