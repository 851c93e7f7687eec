package io.ubswitch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramTest {
    @ParameterizedTest
    @CsvSource({"layout: stages, true", "cpus: 2-3, true", "cpus: 2, false"})
    void aDaemonGetsTheOptionsThatItsLauncherChooses(
            String keys, boolean hasThreads, @TempDir Path directory) throws IOException {
        Path config = Files.writeString(directory.resolve("a $b.yaml"), keys);

        List<String> command = Program.SWITCH.command(List.of("--config", config.toString()));

        assertThat(command).doesNotContain("");
        assertThat(command.stream().anyMatch(word -> word.matches("@/.*/bin/lib/threads.args")))
                .isEqualTo(hasThreads);
    }
}
