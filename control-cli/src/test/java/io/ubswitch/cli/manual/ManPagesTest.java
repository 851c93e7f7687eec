package io.ubswitch.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.config.ConfigReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManPagesTest {
    @TempDir static Path directory;

    @BeforeAll
    static void write() throws Exception {
        ManPages.write(directory, List.of());
    }

    @Test
    void thePagesHoldTheCommandsTheirOptionsAndTheKeys() throws Exception {
        assertThat(directory.resolve("man1/ubswitch.1")).content().contains("ubswitch\\-port(1)");
        assertThat(directory.resolve("man1/ubswitch-port.1"))
                .content()
                .contains(".SS \"ubswitch port drain\"", "\\fB\\-\\-rate\\fR \\fIRATE\\fR");
        assertThat(directory.resolve("man8/ubswitchd.8")).content().contains("\\-\\-config");
        assertThat(directory.resolve("man5/ubswitch.yaml.5")).content().contains("log\\-level:");
        assertThat(ConfigReader.parse(ConfigPage.EXAMPLE, "example").routes()).hasSize(1);
    }

    @Test
    void textStaysText() {
        assertThat(Roff.escape(".so 'a\\n' µ")).isEqualTo("\\&.so \\(aqa\\en\\(aq \\[u00B5]");
    }

    @Test
    void groffHasNoWarnings() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/groff")), "groff is not installed");
        List<String> command = new ArrayList<>(List.of("groff", "-man", "-Tutf8", "-ww", "-z"));
        try (var files = Files.walk(directory)) {
            files.filter(Files::isRegularFile).forEach(file -> command.add(file.toString()));
        }

        Process groff = new ProcessBuilder(command).redirectErrorStream(true).start();

        assertThat(groff.getInputStream()).asString(UTF_8).isEmpty();
        assertThat(groff.waitFor()).isZero();
    }
}
