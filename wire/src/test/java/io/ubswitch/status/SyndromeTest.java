package io.ubswitch.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class SyndromeTest {
    private static final String MARK_END = " -->\n";

    @Test
    void codesAreUniqueAndLeadBackToTheirEntries() {
        for (Syndrome syndrome : Syndrome.values()) {
            assertThat(Syndrome.ofCode(syndrome.code())).contains(syndrome);
            assertThat(syndrome.status() == Status.SUCCESS).isEqualTo(syndrome == Syndrome.NONE);
        }
        assertThat(Syndrome.ofCode(-1)).isEmpty();
    }

    @Test
    void anEntryDescribesItself() {
        Syndrome entry = Syndrome.ofCode(0x03010004).orElseThrow();
        assertThat(entry.describe())
                .isEqualTo(
                        "TOKEN_VALUE_MISMATCH (0x03010004): The request's token is not the"
                            + " segment's. Import the segment with the token that it was registered"
                            + " with.");
        assertThat(entry.status().errnoName()).isEqualTo("EACCES");
        assertThat(entry.ubClass()).contains("A.3.2");
    }

    @Test
    void theManualListsTheCatalogue() throws IOException {
        Path page = Path.of(System.getProperty("ubswitch.home"), "docs", "syndromes.md");
        String text = Files.readString(page);
        String expected = text.substring(0, text.indexOf(MARK_END)) + MARK_END + tables();
        if (Boolean.getBoolean("ubswitch.regenerate")) {
            Files.writeString(page, expected);
        }
        assertThat(Files.readString(page))
                .as("docs/syndromes.md, whose comment says how to regenerate it")
                .isEqualTo(expected);
    }

    private static String tables() {
        var text = new StringBuilder("\n## Statuses\n\n| Status | errno |\n|---|---|\n");
        for (Status status : Status.values()) {
            text.append(
                    "| `%s` | %s (%d) |\n".formatted(status, status.errnoName(), status.errno()));
        }
        text.append("\n## Behaviours\n\n| Behaviour | What happens |\n|---|---|\n");
        for (Behaviour behaviour : Behaviour.values()) {
            text.append("| %s | %s |\n".formatted(words(behaviour), behaviour.description()));
        }
        for (Detector detector : Detector.values()) {
            var rows =
                    Arrays.stream(Syndrome.values())
                            .filter(
                                    entry ->
                                            entry != Syndrome.NONE
                                                    && entry.detectedBy() == detector)
                            .sorted(Comparator.comparingInt(Syndrome::code))
                            .map(SyndromeTest::row)
                            .toList();
            if (!rows.isEmpty()) {
                text.append("\n## Detected by the ").append(words(detector)).append("\n\n");
                text.append(
                        "| Code | Name | Status | Class | Behaviour | Effect | Retry | Cause |"
                                + " Remedy |\n");
                text.append("|---".repeat(9)).append("|\n").append(String.join("", rows));
            }
        }
        return text.toString();
    }

    private static String row(Syndrome entry) {
        return "| `0x%08X` | `%s` | `%s` | %s | %s | %s | %s | %s | %s |\n"
                .formatted(
                        entry.code(),
                        entry,
                        entry.status(),
                        entry.ubClass().orElse("-"),
                        words(entry.behaviour()),
                        entry.mayHaveTakenEffect() ? "possible" : "none",
                        entry.isRetrySafe() ? "yes" : "no",
                        entry.cause(),
                        entry.remedy());
    }

    private static String words(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
