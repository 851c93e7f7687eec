package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** An outside program that a test runs to its end. */
public final class Tool {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    public record Result(int status, String out, String err) {
        /** The output of a run that must have succeeded. */
        public String orFail() {
            assertThat(status).as("the status after%n%s%s", out, err).isZero();
            return out;
        }
    }

    private final Path program;
    private final ProcessBuilder builder = new ProcessBuilder();

    public Tool(Path program) {
        this.program = program;
    }

    /** Skips the test if the program is not installed. */
    public static Tool required(String name) {
        Optional<Path> found =
                Stream.of(System.getenv("PATH").split(":"))
                        .map(directory -> Path.of(directory, name))
                        .filter(Files::isExecutable)
                        .findFirst();
        assumeTrue(found.isPresent(), name + " is not installed");
        return new Tool(found.orElseThrow());
    }

    public Tool with(String variable, String value) {
        builder.environment().put(variable, value);
        return this;
    }

    public Result run(Object... arguments) throws IOException, InterruptedException {
        Path out = Files.createTempFile("out", "");
        Path err = Files.createTempFile("err", "");
        Stream<Object> words = Stream.concat(Stream.of(program), Stream.of(arguments));
        Process process =
                builder.command(words.map(String::valueOf).toList())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(PATIENCE)).as("%s ends", program).isTrue();
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }
}
