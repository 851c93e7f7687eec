package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A command from {@code bin} that may start a lab, with a temporary directory of its own. */
final class LabCommand implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path temporary;
    private final Path out;
    private final Path err;
    private final Process process;
    private List<ProcessHandle> children = List.of();

    LabCommand(Path parent, String commandLine) throws IOException {
        temporary = Files.createTempDirectory(parent, "tmp");
        out = Files.createTempFile(parent, "out", "");
        err = Files.createTempFile(parent, "err", "");
        List<String> words = new ArrayList<>(List.of(commandLine.split(" ")));
        words.set(0, Path.of(System.getProperty("ubswitch.home"), "bin", words.get(0)).toString());
        var builder =
                new ProcessBuilder(words).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment()
                .merge(
                        "UBSWITCH_JAVA_OPTS",
                        "-Djava.io.tmpdir=" + temporary,
                        (a, b) -> a + " " + b);
        process = builder.start();
    }

    Process process() {
        return process;
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String err() throws IOException {
        return Files.readString(err);
    }

    List<JsonNode> rows() throws IOException {
        return out().lines().map(JsonMapper.shared()::readTree).toList();
    }

    /** Waits for this text on standard output, and notes which children run by then. */
    void awaitOutput(String text) throws IOException {
        await().atMost(PATIENCE).until(() -> !process.isAlive() || out().contains(text));
        assertThat(out()).as(err()).contains(text);
        children = process.descendants().toList();
    }

    /** The noted children that run a main class. */
    List<ProcessHandle> children(String mainClass) {
        return children.stream().filter(child -> runs(child, mainClass)).toList();
    }

    /** Returns the exit status, once the command has ended and left nothing behind. */
    int finish() throws InterruptedException {
        assertThat(process.waitFor(PATIENCE)).as("it ends").isTrue();
        // A zombie, which only init can remove, has no command.
        await().atMost(PATIENCE)
                .until(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
        assertThat(temporary).isEmptyDirectory();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    /** The JDK's own account of a command line ends within the class path. */
    private static boolean runs(ProcessHandle child, String mainClass) {
        try {
            return Files.readString(Path.of("/proc", "" + child.pid(), "cmdline"))
                    .contains(mainClass);
        } catch (IOException _) {
            return false;
        }
    }
}
