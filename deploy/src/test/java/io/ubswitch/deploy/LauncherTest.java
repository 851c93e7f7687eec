package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The commands in {@code bin}, run from elsewhere and through two symlinks, by a user whose default
 * Java is 17 and who has a newer one installed.
 */
class LauncherTest {
    private record Result(int status, String out, String err) {}

    private final ProcessBuilder shell = new ProcessBuilder();

    @TempDir Path temporary;
    private Path home;

    @BeforeEach
    void setUpAUser() throws IOException {
        home = Files.createDirectory(temporary.resolve("a user's home"));
        Path oldJdk = Files.createDirectories(home.resolve("jdk-17/bin")).getParent();
        Files.writeString(oldJdk.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
        for (String tool : new String[] {"bin/java", "bin/javac"}) {
            Files.writeString(oldJdk.resolve(tool), "#!/bin/sh\necho 'ran on 17' >&2\nexit 17\n");
            Files.setPosixFilePermissions(
                    oldJdk.resolve(tool), PosixFilePermissions.fromString("rwx------"));
        }
        Files.createSymbolicLink(
                Files.createDirectory(home.resolve(".jdks")).resolve("recent"),
                Path.of(System.getProperty("java.home")));

        Map<String, String> environment = shell.directory(home.toFile()).environment();
        environment.keySet().removeIf(name -> name.contains("JAVA"));
        environment.put("HOME", home.toString());
        environment.put("JAVA_HOME", oldJdk.toString());
        environment.put("PATH", oldJdk.resolve("bin") + ":" + environment.get("PATH"));
    }

    /** JUnit would warn of each link that leads out of its directory. */
    @AfterEach
    void removeLinks() throws IOException {
        for (String link : new String[] {".jdks/recent", "bin/relative", "absolute"}) {
            Files.deleteIfExists(home.resolve(link));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ubswitch", "ubswitchd", "ubperf"})
    void printsItsVersion(String command) throws Exception {
        Result result = run(command, "--version");

        assertThat(result.err()).isEmpty();
        assertThat(result.out()).matches(command + " [0-9]+\\.[0-9]+\\.[0-9]+\n");
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ubswitch", "ubswitchd", "ubperf"})
    void printsItsHelp(String command) throws Exception {
        Result result = run(command, "--help");

        assertThat(result.err()).isEmpty();
        assertThat(result.out()).startsWith("Usage: " + command + " ").contains("--version");
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ubswitch config check", "ubswitchd --config"})
    void keepsTheDirectoryTheArgumentsAndTheExitStatus(String commandLine) throws Exception {
        Files.writeString(home.resolve("my *.yaml"), "name: sw\nmetric: off\n");
        String[] words = (commandLine.replace(' ', ',') + ",my *.yaml").split(",", -1);

        Result result = run(words);

        assertThat(result.out() + result.err()).contains("my *.yaml:2: unknown key 'metric'");
        assertThat(result.status()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ubswitch", "ubswitchd", "ubperf"})
    void saysHowToGetAJdk(String command) throws Exception {
        // Installed JDKs are found by wildcards, so a shell without wildcards sees none.
        shell.environment().put("SHELLOPTS", "noglob");

        Result result = run(command, "--version");

        assertThat(result.err())
                .startsWith("ubswitch needs a JDK of version 25 or later")
                .contains("apt install", "JAVA_HOME");
        assertThat(result.out()).isEmpty();
        assertThat(result.status()).isOne();
    }

    @ParameterizedTest
    @CsvSource({
        "true, The Z Garbage Collector",
        "ulimit -f 100000, Serial",
        "UBSWITCH_JAVA_OPTS+=' -XX:+UseG1GC', G1"
    })
    void givesTheDaemonACollectorThatCanStart(String setUp, String collector) throws Exception {
        shell.environment().put("UBSWITCH_JAVA_OPTS", "-Xlog:gc");
        shell.environment()
                .put("BASH_ENV", Files.writeString(temporary.resolve("set-up"), setUp).toString());

        Result result = run("ubswitchd", "--version");

        assertThat(result.out()).contains("Using " + collector);
        assertThat(result.status()).isZero();
    }

    private Result run(String... words) throws IOException, InterruptedException {
        Path launcher = Path.of(System.getProperty("ubswitch.home"), "bin", words[0]);
        Files.createSymbolicLink(home.resolve("absolute"), launcher.toAbsolutePath());
        Path relative = Files.createDirectory(home.resolve("bin")).resolve("relative");
        words[0] = Files.createSymbolicLink(relative, Path.of("../absolute")).toString();
        Path out = temporary.resolve("out");
        Path err = temporary.resolve("err");
        Process process =
                shell.command(words)
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
        try {
            assertThat(process.waitFor(Duration.ofMinutes(2))).as("it ends").isTrue();
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }
}
