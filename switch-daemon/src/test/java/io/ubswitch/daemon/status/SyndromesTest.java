package io.ubswitch.daemon.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.status.Detector;
import io.ubswitch.status.Syndrome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SyndromesTest {
    @Test
    void theReasonsAndTheSwitchsEntriesMatchOneToOne() {
        assertThat(Syndromes.byReason().values())
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(Syndrome.values())
                                .filter(entry -> entry.detectedBy() == Detector.SWITCH)
                                .toList());
    }

    @Test
    void theManualLeadsFromEachReasonToItsEntry() throws Exception {
        String manual =
                Files.readString(Path.of(System.getProperty("ubswitch.home"), "docs/metrics.md"));

        Syndromes.byReason()
                .forEach(
                        (reason, entry) ->
                                assertThat(manual)
                                        .contains("| `%s` | `%s` |".formatted(reason, entry)));
    }
}
