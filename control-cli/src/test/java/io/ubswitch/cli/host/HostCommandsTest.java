package io.ubswitch.cli.host;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.cli.Main;
import io.ubswitch.cli.Result;
import io.ubswitch.cli.output.OutputFile;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.daemon.Daemon;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.pipeline.Pipeline;
import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.Program;
import io.ubswitch.status.Syndrome;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** A host and its clients in this JVM, joined by a whole daemon. */
class HostCommandsTest {
    private static final int HOST = 0x202;
    private static final int CLIENT = 0x201;
    private static final int OTHER_CLIENT = 0x203;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Map<Integer, Host> PLACES = new HashMap<>();

    private static Daemon daemon;

    private final InputStream realIn = System.in;
    private final PrintStream realOut = System.out;
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();
    @TempDir Path directory;
    @TempDir Path sockets;
    private RunningHost host;

    @BeforeAll
    static void startSwitch(@TempDir Path home) throws IOException {
        try (Lab lab = Lab.open()) {
            daemon =
                    lab.onFreePorts(
                            free -> {
                                var ports =
                                        new StringBuilder(
                                                "name: s\n"
                                                        + "run-dir: run\n"
                                                        + "state-dir: state\n"
                                                        + "ports:\n");
                                var routes = new StringBuilder("routes:\n");
                                for (int cna : List.of(HOST, CLIENT, OTHER_CLIENT)) {
                                    var place =
                                            new Host(
                                                    "p" + cna,
                                                    cna,
                                                    free.address("h" + cna),
                                                    free.address("p" + cna));
                                    PLACES.put(cna, place);
                                    ports.append(
                                            "- {name: %s, listen: '%s', peer: '%s'}\n"
                                                    .formatted(
                                                            place.name(),
                                                            place.peer(),
                                                            place.listen()));
                                    routes.append(
                                            "- {to: %d, via: %s}\n".formatted(cna, place.name()));
                                }
                                try {
                                    return Daemon.start(
                                            ConfigReader.read(
                                                    Files.writeString(
                                                            home.resolve("s.yaml"),
                                                            ports.append(routes))),
                                            Pipeline::start);
                                } catch (Exception e) {
                                    throw new IOException(e);
                                }
                            });
        }
    }

    @AfterAll
    static void stopSwitch() {
        daemon.close();
    }

    @BeforeEach
    void captureData() {
        System.setOut(new PrintStream(data));
    }

    @AfterEach
    void stop() {
        System.setIn(realIn);
        System.setOut(realOut);
        if (host != null) {
            host.close();
        }
    }

    @Test
    void whatIsWrittenIsRead() {
        serve("--size 1M");

        assertThat(host.out())
                .startsWith("Host 0x000202 serves 1 MiB of memory as 'data', writable,");
        assertThat(output("write 0x202 --offset 4K grüß dich"))
                .isEqualTo("wrote 11 bytes to 0x000202 at offset 4096: stored\n");
        assertThat(output("read 0x202 --offset 0x1000 -n 4 --json"))
                .isEqualTo(
                        "{\"host\":\"0x000202\",\"offset\":4096,\"bytes\":4,\"base64\":\"Z3LDvA==\",\"text\":\"grü\"}\n");
        output("read 0x202 --offset 4095 -n 3 --hex");
        assertThat(data.toString(UTF_8)).matches("00000fff  00 67 72 +\\.gr\n");
    }

    @Test
    void aFileOfManyChunksArrivesWholeFromAFileOrAStream() throws IOException {
        byte[] bytes = random((9 << 20) + 17);
        Files.write(file("source"), bytes);
        serve("--file @served --size 20M --writable");

        assertThat(output("copy @source 0x202 --offset 3"))
                .isEqualTo(
                        "copied 9437201 bytes to 0x000202 at offset 3: verified, accepted, but not"
                                + " yet on the host's disk\n");
        System.setIn(new ByteArrayInputStream(bytes));
        output("copy - 0x202 --offset 10M");

        byte[] expected = ByteBuffer.allocate(20 << 20).put(3, bytes).put(10 << 20, bytes).array();
        output("read 0x202");
        output("read 0x202 -o @source");
        assertThat(Arrays.mismatch(data.toByteArray(), expected)).isEqualTo(-1);
        assertThat(Arrays.mismatch(Files.readAllBytes(file("served")), expected)).isEqualTo(-1);
        assertThat(Files.mismatch(file("served"), file("source"))).isEqualTo(-1);
    }

    @Test
    void aDurableFileStoresAndKeepsWhatItHad() throws IOException {
        Files.writeString(file("served"), "older");
        Files.writeString(file("source"), "new");
        Files.createFile(file("empty"));
        serve("--file @served --size 6 --durable");

        assertThat(output("copy @source 0x202 --json"))
                .isEqualTo(
                        "{\"host\":\"0x000202\",\"offset\":0,\"bytes\":3,\"verified\":true,\"stored\":true}\n");
        assertThat(output("copy @empty 0x202 --offset 6"))
                .startsWith("copied 0 bytes")
                .endsWith("verified, stored\n");
        assertThat(Files.readString(file("served"))).isEqualTo("newer\0");
    }

    @Test
    void aReadOnlyFileIsReadBeyond4GibAndNeverWritten() throws IOException {
        try (var sparse = new RandomAccessFile(file("served").toFile(), "rw")) {
            sparse.seek(5L << 30);
            sparse.writeBytes("far");
        }
        serve("--file @served --segment big");

        assertThat(output("read 0x202 --offset 5G --segment big -o /dev/stdout")).isEmpty();
        assertThat(data.toString(UTF_8)).isEqualTo("far");
        assertFails("write 0x202 x --segment big", 1, Syndrome.REMOTE_ABORT, "--writable");
        assertFails("read 0x202 --json --segment big", 1, Syndrome.DATA_TOO_LONG, "5368709123");
        RunningHost.eventually(() -> host.log().contains("WRITE_NOT_PERMITTED (0x03010005)"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--file @served", "--file @served --durable"})
    void anEmptyFileIsServed(String flags) throws IOException {
        Files.createFile(file("served"));
        serve(flags);

        output("read 0x202 -o @copy");
        assertThat(file("copy")).isEmptyFile();
    }

    @Test
    void whatDoesNotFitChangesNothing() throws IOException {
        Files.write(file("source"), random((2 << 20) + 1));
        serve("--file @served --size 2M --writable");
        System.setIn(
                new InputStream() {
                    @Override
                    public int read() {
                        return 'y';
                    }
                });

        assertFails("copy @source 0x202", 1, Syndrome.SEGMENT_TOO_SMALL, "2097152 bytes");
        assertFails("write 0x202", 1, Syndrome.SEGMENT_TOO_SMALL, "nothing was written");
        assertFails(
                "write 0x202 ab --offset 2097151",
                1,
                Syndrome.SEGMENT_TOO_SMALL,
                "nothing was written");
        assertFails("read 0x202 --offset 3M", 1, Syndrome.SEGMENT_TOO_SMALL, "past the end");
        assertFails("read 0x202 --offset 1 -n 2M", 1, Syndrome.SEGMENT_TOO_SMALL, "past the end");
        assertFails("send 0x202", 1, Syndrome.DATA_TOO_LONG, "65536");
        assertFails("read 0x202 -o /dev/full", 1, Syndrome.OUTPUT_FAILED, "/dev/full");
        assertThat(Arrays.mismatch(Files.readAllBytes(file("served")), new byte[2 << 20]))
                .isEqualTo(-1);
    }

    @Test
    void aWrongTokenIsRefusedAndOnlyTheHostLearnsWhy() throws IOException {
        Files.writeString(file("token"), "0xFFFFFFFE\r\n");
        serve("--token-file @token --json");

        assertFails("write 0x202 x --token 7", 1, Syndrome.REMOTE_ABORT, "check the token");
        assertFails("read 0x202 -o @copy", 1, Syndrome.REMOTE_ABORT, "check the token");
        System.setIn(new ByteArrayInputStream(new byte[900_000]));
        assertFails("write 0x202", 1, Syndrome.REMOTE_ABORT, "check the token");
        assertFails("write 0x202 -", 1, Syndrome.REMOTE_ABORT, "check the token");
        assertFails("send 0x202 x", 1, Syndrome.REMOTE_ABORT, "check the token");
        assertThat(output("send 0x202 in --token 4294967294")).isEqualTo("in\n");

        RunningHost.eventually(() -> host.out().contains("JETTY_TOKEN_MISMATCH"));
        assertThat(host.out().lines().map(line -> Json.parse(line.getBytes(UTF_8)).members()))
                .anySatisfy(
                        line ->
                                assertThat(line)
                                        .containsEntry("event", "ready")
                                        .containsEntry("bytes", 64L << 20))
                .anySatisfy(
                        line ->
                                assertThat(line)
                                        .containsEntry("event", "message")
                                        .containsEntry("text", "in"))
                .anySatisfy(
                        line ->
                                assertThat(line)
                                        .containsEntry("event", "request_refused")
                                        .containsEntry("peer", "0x000201")
                                        .containsEntry("syndrome", "TOKEN_VALUE_MISMATCH"));
    }

    @Test
    void anEchoOfAnyBytesIsSafeToPrint() {
        serve("--size 1");
        byte[] hostile = HexFormat.of().parseHex("1b5b324a0a00ffc3a9");
        byte[] longest = random(Echo.MAX_BYTES);

        System.setIn(new ByteArrayInputStream(hostile));
        assertThat(output("send 0x202")).isEqualTo("\\x1b[2J\\n\\x00\\xffé\n");
        assertThat(host.log())
                .endsWith(" message of 9 bytes from 0x000201: \\x1b[2J\\n\\x00\\xffé\n");
        assertThat(output("send 0x202 -")).isEqualTo("\n");
        System.setIn(new ByteArrayInputStream(longest));
        assertThat(Json.parse(output("send 0x202 --json").getBytes(UTF_8)).members())
                .containsEntry("base64", Base64.getEncoder().encodeToString(longest))
                .doesNotContainKey("text");
    }

    @Test
    void aClientThatTakesNoEchoHoldsUpNobody() throws Exception {
        serve("--quiet -W 60");
        try (Context deaf = PLACES.get(OTHER_CLIENT).context().open()) {
            RemoteJetty echo = deaf.importJetty(HOST, "echo", 0, PATIENCE);
            AsyncJetty jetty = deaf.createAsyncJetty(settings -> settings.notReadyTimer(16));
            MemorySegment message = MemorySegment.ofArray(new byte[1]);
            CompletableFuture.allOf(
                            Stream.generate(() -> jetty.sendAsync(message, echo))
                                    .limit(1100)
                                    .toArray(CompletableFuture[]::new))
                    .get();

            assertThat(output("send 0x202 still")).isEqualTo("still\n");
            assertThat(host.log())
                    .contains("no echo for 0x000203: ECHO_BACKLOG")
                    .doesNotContain("still");
        }
        assertThat(Result.execute(words(OTHER_CLIENT, "send 0x202 anew")))
                .isEqualTo(new Result(0, "anew\n", ""));
        host.close();
        assertThat(host.log()).contains("more faults are not shown");
    }

    @Test
    void aHostThatIsNotThereExitsWithThree() {
        assertFails("send 0x202 x -W 0.1", 3, Syndrome.HOST_NOT_FOUND, "within 0.1 s");
    }

    @Test
    void aHostThatEndsMidwayFailsTheRead() {
        serve("--size 64M");
        System.setOut(
                new PrintStream(data) {
                    private boolean hasRestarted;

                    @Override
                    public void writeBytes(byte[] chunk) {
                        if (!hasRestarted) {
                            hasRestarted = true;
                            host.close();
                            serve("--size 64M");
                        }
                    }
                });

        Result result = run("read 0x202");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .containsPattern("failed after [1-9][0-9]+ of 67108864 bytes")
                .contains("CONNECTION_RESET");
    }

    @Test
    void aCopyOfAFileThatChangesIsNotVerified() {
        serve("--size 1K");
        var err = new StringWriter();

        int status =
                new CommandLine(new CopyOfAChangingFile())
                        .setErr(new PrintWriter(err))
                        .execute(words(CLIENT, "--json"));

        assertThat(status).isEqualTo(1);
        assertThat(err.toString()).contains("the copy differs from the file at byte 5");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    host --durable | 2 | USAGE_INVALID | needs --file
                    host --size 0 | 2 | USAGE_INVALID | at least 1
                    host --size 1.5 | 2 | USAGE_INVALID | whole number
                    host --file @kept --size 9 | 2 | USAGE_INVALID | add --writable
                    host --file @kept --size 1 --writable | 1 | STORAGE_UNAVAILABLE | cuts no file short
                    host --file @kept --size 100000T --writable | 1 | STORAGE_UNAVAILABLE | free
                    host --file @new --size 100000T --writable | 1 | STORAGE_UNAVAILABLE | free
                    host --file @new --writable | 1 | STORAGE_UNAVAILABLE | no such file
                    host --file @. | 1 | STORAGE_UNAVAILABLE | not a regular file
                    host --size 100000T | 1 | STORAGE_UNAVAILABLE | this machine has
                    host --file @new --size 1 --durable --key-file @new | 1 | ATTACH_FAILED | key file
                    send 0x202 x --token 0x100000000 | 2 | USAGE_INVALID | 32 bits
                    send 0x202 x --token 1 --token-file @kept | 2 | USAGE_INVALID | not both
                    send 0x202 x --token-file @kept | 1 | VALUE_INVALID | 32 bits
                    send 0x202 x --token-file @new | 1 | INPUT_FAILED | no such file
                    send 0x201 x | 2 | USAGE_INVALID | own address
                    send 0 x | 2 | USAGE_INVALID | 0x000001 to
                    copy @new 0x202 | 1 | INPUT_FAILED | no such file
                    copy @. 0x202 | 1 | INPUT_FAILED | a directory
                    read 0x202 --hex -o @new | 2 | USAGE_INVALID | neither
                    """)
    void aMistakeIsNamedAndTouchesNoFile(
            String command, int status, Syndrome syndrome, String message) throws IOException {
        Files.writeString(file("kept"), "kept");

        assertFails(command, status, syndrome, message);

        assertThat(directory.toFile().list()).containsExactly("kept");
        assertThat(file("kept")).hasContent("kept");
    }

    @Test
    void anOutputFileIsReplacedOnlyWhenWhole() throws IOException {
        Path target = Files.writeString(file("kept"), "kept");
        Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(file("link"), target);

        try (var abandoned = new OutputFile(link)) {
            abandoned.append(MemorySegment.ofArray(new byte[9]));
        }
        assertThat(target).hasContent("kept");
        try (var finished = new OutputFile(link)) {
            finished.append(MemorySegment.ofArray("new".getBytes(UTF_8)));
            finished.finish();
        }

        assertThat(target).hasContent("new");
        assertThat(Files.getPosixFilePermissions(target)).hasSize(2);
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("kept", "link");
    }

    @Test
    void theRealHostExitsWithZeroOnSigterm() throws IOException {
        try (Lab lab = Lab.open()) {
            Child process =
                    lab.start(
                            "host",
                            new Program("ubswitch", Main.class.getName()),
                            List.of(words(HOST, "host --file @served --size 2 --writable")));
            process.awaitText("ubswitch read 0x000202");
            output("write 0x202 ok");

            assertThat(process.stop()).isZero();
            assertThat(process.errors()).endsWith(" stopped\n");
            assertThat(file("served")).hasContent("ok");
        }
    }

    @Command(name = "copy")
    static final class CopyOfAChangingFile extends UploadCommand {
        @Override
        void run() throws IOException, InterruptedException {
            var source =
                    new Source() {
                        private byte version;

                        @Override
                        long length() {
                            return 8;
                        }

                        @Override
                        void read(long position, MemorySegment into) {
                            into.fill((byte) 0).set(JAVA_BYTE, 5, ++version);
                        }

                        @Override
                        public void close() {}
                    };
            upload(_ -> source, HOST, true);
        }
    }

    private void serve(String flags) {
        host = new RunningHost(words(HOST, "host " + flags));
    }

    private Result run(String command) {
        return Result.execute(words(CLIENT, command));
    }

    private String output(String command) {
        Result result = run(command);
        assertThat(result.err()).isEmpty();
        assertThat(result.status()).isZero();
        return result.out();
    }

    private void assertFails(String command, int status, Syndrome syndrome, String message) {
        Result result = run(command);
        assertThat(result.err()).contains(syndrome.name(), message);
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.out()).isEmpty();
    }

    /** A word that starts with @ names a file of the test. */
    private String[] words(int cna, String command) {
        Host place = PLACES.get(cna);
        String line =
                "%s --cna %d --listen %s --via %s"
                        .formatted(command, cna, place.listen(), place.peer());
        line += command.startsWith("host") ? " --inspect-dir " + sockets : "";
        return Stream.of(line.split(" "))
                .map(word -> word.startsWith("@") ? file(word.substring(1)).toString() : word)
                .toArray(String[]::new);
    }

    private Path file(String name) {
        return directory.resolve(name);
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
