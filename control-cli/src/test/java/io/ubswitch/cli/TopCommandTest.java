package io.ubswitch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.daemon.Daemon;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.pipeline.Pipeline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopCommandTest {
    @TempDir Path directory;
    private Daemon daemon;

    @BeforeEach
    void start() throws Exception {
        String config =
                """
                name: sw
                run-dir: run
                state-dir: state
                ports: [{name: a, listen: 1, peer: 2, admin: disabled}]
                """;
        daemon =
                Daemon.start(
                        ConfigReader.read(Files.writeString(directory.resolve("sw.yaml"), config)),
                        Pipeline::start);
    }

    @AfterEach
    void stop() {
        daemon.close();
    }

    private String top(String flags) {
        return "--run-dir " + directory.resolve("run") + " top " + flags;
    }

    private Result run(String flags) {
        return Result.execute(top(flags).split(" "));
    }

    @Test
    void printsAsManySamplesAsItIsAskedFor() {
        List<JsonObject> samples = run("-i 50ms -c 2 --json").objects();

        assertThat(samples).hasSize(2);
        assertThat((Double) samples.getLast().members().get("interval_s"))
                .isGreaterThanOrEqualTo(0.05);
        assertThat(samples.getLast().objects("ports").getFirst().text("name")).isEqualTo("a");
        assertThat(run("-i .05 -c 1 --lanes").out())
                .contains("ports up 0/1", "\n vl0 ")
                .doesNotContain("\u001b");
        assertThat(run("-c 0").status()).isEqualTo(2);
        assertThat(run("-i 1ms").status()).isEqualTo(2);
    }

    @Test
    void aDaemonThatStopsMeanwhileLeavesNoDoubtOfAChange() throws IOException {
        try (var client = ControlClient.connect(directory.resolve("run"))) {
            assertThat(client.stats().ports()).hasSize(1);
            daemon.close();

            assertThatThrownBy(client::stats)
                    .hasMessageStartingWith("no answer from the daemon")
                    .hasMessageNotContaining("change");
        }
    }

    @Test
    @Tag("long")
    void fitsARealTerminalAndRestoresItOnCtrlC() throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/script")), "script is not installed");
        String command =
                "stty rows 9 cols 36; exec %s/bin/ubswitch %s"
                        .formatted(System.getProperty("ubswitch.home"), top(""));
        var builder =
                new ProcessBuilder(
                        "env",
                        "--default-signal=INT",
                        "TERM=xterm",
                        "/usr/bin/script",
                        "-qec",
                        command,
                        "/dev/null");
        Process terminal = builder.redirectErrorStream(true).start();
        try (InputStream screen = terminal.getInputStream()) {
            var drawn = new StringBuilder();
            for (int next = 0; next >= 0 && drawn.indexOf("\u001b[J") < 0; next = screen.read()) {
                drawn.append((char) next);
            }
            assertThat(drawn).contains("\u001b[?1049h", "PORT STATE  RX/s  TX/s QUEUED DROP/s\r\n");

            terminal.getOutputStream().write('C' - '@');
            terminal.getOutputStream().flush();
            assertThat(screen).asString(StandardCharsets.UTF_8).endsWith("\u001b[?7h\u001b[?1049l");
            assertThat(terminal.waitFor()).isZero();
        } finally {
            terminal.destroy();
        }
    }
}
