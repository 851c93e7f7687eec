package io.ubswitch.fabric.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.config.ManagerConfig;
import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.management.message.Guid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFileTest {
    private static final String TEXT =
            """
            ubswitch fabric addresses, format 1
            fffe0000010000000000000000000202 0x000202
            """;

    @TempDir Path directory;

    @Test
    void whatIsWrittenIsInTheDocumentedFormatAndReadsBack() throws IOException {
        Path file = StateFile.in(directory.resolve("new"));
        Map<Guid, Integer> cnas = Map.of(Guid.ofEndpoint(0x202), 0x202);
        try (var state = StateFile.open(file)) {
            assertThat(state.read()).isEmpty();
            state.write(cnas);
            assertThat(file).hasContent(TEXT);
            Files.writeString(file, "\uFEFF" + TEXT.replace("\n", " \r\n\r\n"));
            assertThat(state.read()).isEqualTo(cnas);
            assertThatThrownBy(() -> StateFile.open(file))
                    .hasMessageStartingWith("another fabric manager is using");
        }
        StateFile.open(file).close();
    }

    @ParameterizedTest
    @CsvSource({"format 1, format one, 1", "0x000202, 0, 2", "fffe, ffe, 2"})
    void aDamagedFileIsRefusedWithItsLine(String right, String wrong, int line) throws IOException {
        Path file = Files.writeString(StateFile.in(directory), TEXT.replace(right, wrong));
        try (var state = StateFile.open(file)) {
            assertThatThrownBy(state::read)
                    .hasMessageStartingWith(file + ":" + line + ": expected");
        }
    }

    @Test
    void aFileIsReadToItsEndOrRefused() throws IOException {
        String longest = TEXT.replace("1\n", "1\n" + " ".repeat((8 << 20) - TEXT.length()));
        Path file = Files.writeString(StateFile.in(directory), longest);
        try (var state = StateFile.open(file)) {
            assertThat(state.read()).containsValue(0x202);
            Files.writeString(file, longest + "\n");
            assertThatThrownBy(state::read).hasMessageStartingWith(file + " has more than 8 MiB");
        }
    }

    @Test
    void aNewerFormatIsNamed() throws IOException {
        Path file =
                Files.writeString(StateFile.in(directory), TEXT.replace("format 1", "format 2"));
        try (var state = StateFile.open(file)) {
            assertThatThrownBy(state::read)
                    .hasMessageStartingWith(
                            file + " has format 2, and this fabric manager reads format 1");
        }
    }

    @Test
    void theConfigKnowsEveryEngine() {
        assertThat(ManagerConfig.ENGINES).isEqualTo(RoutingEngine.labels());
        assertThat(ManagerConfig.DEFAULT.engine()).isEqualTo(RoutingEngine.DEFAULT.label());
    }
}
