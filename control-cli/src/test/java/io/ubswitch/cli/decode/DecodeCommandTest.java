package io.ubswitch.cli.decode;

import static io.ubswitch.cli.decode.DecodingTest.FRAME;
import static io.ubswitch.cli.decode.DecodingTest.LPH;
import static io.ubswitch.cli.decode.DecodingTest.LPH_JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.cli.Main;
import io.ubswitch.wire.Header;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The command as a real process. */
class DecodeCommandTest {
    private static final Path HOME = Path.of(System.getProperty("ubswitch.home"));

    private Process process;

    @AfterEach
    void endProcess() {
        if (process != null) {
            process.destroyForcibly();
        }
    }

    @Test
    void answersEachLineAtOnceAndEndsQuietlyWhenItsReaderLeaves() throws Exception {
        process = command("--header", "LPH", "--json").start();
        BufferedReader answers = process.inputReader(UTF_8);

        send(LPH);
        assertThat(answers.readLine()).isEqualTo(LPH_JSON);
        answers.close();
        send(LPH);

        assertThat(process.waitFor()).isZero();
        assertThat(errors()).isEmpty();
    }

    @Test
    void whatToFlitsPrintsIsWhatFlitsReads() throws Exception {
        process = command("--to-flits", FRAME).start();
        String flits = process.inputReader(UTF_8).readAllAsString();
        assertThat(flits).isEqualTo(DecodingTest.FLITS + "\n");

        process = command("--flits", flits).start();
        assertThat(process.inputReader(UTF_8).readLine())
                .isEqualTo("argument 1: 34 bytes, ICRC good");
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void aBadLineExitsWithOne() throws Exception {
        process = command("00", FRAME).start();

        assertThat(process.inputReader(UTF_8).readAllLines())
                .contains("argument 2: 34 bytes, ICRC good");
        assertThat(errors()).startsWith("argument 1: error: ");
        assertThat(process.waitFor()).isEqualTo(1);
    }

    @Test
    void anUnknownKindListsTheKindsAndExitsWithTwo() throws Exception {
        process = command("--header", "nth32").start();

        assertThat(errors()).contains("'nth32'", "lph, lbh,", "maetah_compact");
        assertThat(process.waitFor()).isEqualTo(2);
    }

    @Test
    void aFullDiskIsReported() throws Exception {
        process = command("--json", FRAME).redirectOutput(new File("/dev/full")).start();

        assertThat(errors())
                .startsWith("ubswitch decode: cannot write the output: ")
                .hasLineCount(1);
        assertThat(process.waitFor()).isEqualTo(1);
    }

    @Test
    void theManualNamesEveryKind() throws IOException {
        String manual = Files.readString(HOME.resolve("docs/decode.md"));

        assertThat(Header.values()).allMatch(header -> manual.contains("`" + header.kind() + "`"));
    }

    private static ProcessBuilder command(String... arguments) {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.add("@" + HOME.resolve("bin/lib/common.args"));
        words.addAll(
                List.of(
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "decode"));
        words.addAll(List.of(arguments));
        return new ProcessBuilder(words);
    }

    private void send(String line) throws IOException {
        process.outputWriter(UTF_8).append(line).append('\n').flush();
    }

    private String errors() throws IOException {
        return process.errorReader(UTF_8).readAllAsString();
    }
}
