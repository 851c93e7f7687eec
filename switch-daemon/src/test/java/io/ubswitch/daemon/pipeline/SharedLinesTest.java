package io.ubswitch.daemon.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs {@link SharedLines} in a JVM of its own, since the flags are part of what is tested. */
class SharedLinesTest {
    private static final Path FLAGS = Path.of(System.getProperty("ubswitch.home"), "bin", "lib");

    @Test
    void shardsChangeACommonLineOnlyToHandOverFramesAndCredit() throws Exception {
        Map<String, String> found = run("@" + FLAGS.resolve("threads.args"));

        assertThat(Long.parseLong(found.get("apart frames"))).isGreaterThan(1000);
        assertThat(Long.parseLong(found.get("apart lines"))).isGreaterThan(100);
        assertThat(found).containsEntry("apart shared", "[]").containsEntry("apart exposed", "[]");
        // Credit that crosses is in the mailbox's arrays of int.
        assertThat(found.get("crossing shared"))
                .isEqualTo("[[I, io.ubswitch.forwarding.CreditMailbox]");
        assertThat(found).containsEntry("crossing exposed", "[]");
    }

    @Tag("long")
    @Test
    void withoutTheFlagsBusyObjectsCanShareLines() throws Exception {
        assertThat(run().get("apart exposed")).contains("Agenda", "LaneMeter");
    }

    private static Map<String, String> run(String... flags) throws Exception {
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "@" + FLAGS.resolve("common.args"),
                                "@" + FLAGS.resolve("ubswitchd.args"),
                                // Objects are laid out alike, but ZGC's references are no
                                // addresses.
                                "-XX:-UseZGC",
                                "-XX:+UseSerialGC",
                                "-XX:-UseCompressedOops",
                                "-XX:TieredStopAtLevel=1",
                                "-Xms256m",
                                "-Xmn128m"));
        command.addAll(List.of(flags));
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), SharedLines.class.getName()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try {
            List<String> lines = process.inputReader().lines().toList();
            assertThat(process.waitFor()).as("%s", lines).isZero();
            return lines.stream()
                    .filter(line -> line.matches("(apart|crossing) .*"))
                    .map(line -> line.split(": ", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        } finally {
            process.destroyForcibly();
        }
    }
}
