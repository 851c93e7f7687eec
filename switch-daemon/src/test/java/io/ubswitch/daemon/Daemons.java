package io.ubswitch.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Starts daemons as real processes, and kills those that a test leaves. */
final class Daemons implements AfterEachCallback {
    static final ConditionFactory SOON =
            await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(20));

    private final List<Process> processes = new ArrayList<>();

    record Run(Process process, Path logFile) {
        String log() throws IOException {
            return Files.readString(logFile);
        }

        Run logs(String text) throws IOException {
            SOON.until(() -> log().contains(text) || !process.isAlive());
            assertThat(log()).contains(text);
            return this;
        }

        Run ready() throws IOException {
            return logs("is ready");
        }

        int terminate() throws InterruptedException {
            process.destroy();
            return process.waitFor();
        }

        Run hangUp() throws Exception {
            assertThat(
                            new ProcessBuilder("sh", "-c", "kill -HUP " + process.pid())
                                    .start()
                                    .waitFor())
                    .isZero();
            return this;
        }

        void assertRefused(String... message) throws Exception {
            assertThat(process.waitFor()).isEqualTo(1);
            assertThat(log()).contains(message).contains("syndrome").doesNotContain("\tat ");
        }
    }

    /** {@code wrapper} is a command that ends by becoming the rest of its arguments. */
    Run launch(Path directory, List<String> wrapper, Class<?> main, String... args)
            throws IOException {
        String home = System.getProperty("ubswitch.home");
        var command = new ArrayList<>(wrapper);
        command.addAll(
                List.of(
                        System.getProperty("java.home") + "/bin/java",
                        "@" + home + "/bin/lib/common.args",
                        "@" + home + "/bin/lib/ubswitchd.args",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName()));
        command.addAll(List.of(args));
        Path log = Files.createTempFile(directory, "daemon", ".log");
        return new Run(
                start(
                        new ProcessBuilder(command)
                                .redirectErrorStream(true)
                                .redirectOutput(log.toFile())),
                log);
    }

    Run launch(Path config, String... wrapper) throws IOException {
        return launch(
                config.getParent(), List.of(wrapper), Main.class, "--config", config.toString());
    }

    Process start(ProcessBuilder builder) throws IOException {
        processes.add(builder.start());
        return processes.getLast();
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }
}
