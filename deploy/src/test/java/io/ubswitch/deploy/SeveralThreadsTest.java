package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import net.openhft.affinity.Affinity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A daemon of each layout, through the commands in {@code bin}. */
@Tag("long")
class SeveralThreadsTest {
    private static final Path BIN = Path.of(System.getProperty("ubswitch.home"), "bin");
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final int BURST = 100;

    /** CFG 7 from 0x000101 to 0x000202. */
    private static final byte[] FRAME =
            HexFormat.of()
                    .parseHex(
                            "0067802D00010100020280025A3202000000010000020000000900000000"
                                    + "61C96B7B");

    @TempDir Path directory;
    private Process daemon;

    @AfterEach
    void kill() throws InterruptedException {
        if (daemon != null) {
            daemon.destroyForcibly().waitFor();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "cpus: [%d, %d] | true",
                "layout: stages | true",
                "cpus: [%d] # or 1-2 | false"
            })
    void forwardsTracesChangesPortsAndStops(String keys, boolean isAligned) throws Exception {
        Object[] cpus = Affinity.getAffinity().stream().limit(2).boxed().toArray();
        assumeTrue(cpus.length == 2, "two CPUs are needed");
        try (var a = new DatagramSocket(0, LOOPBACK);
                var b = new DatagramSocket(0, LOOPBACK)) {
            b.setSoTimeout((int) PATIENCE.toMillis());
            a.connect(LOOPBACK, freePort());
            start(
                    keys.formatted(cpus)
                            + """

                            ports:
                              - {name: a, type: raw, listen: %d, peer: %d}
                              - {name: b, type: raw, listen: %d, peer: %d}
                            routes: [{to: 0x000202, via: b}]
                            """
                                    .formatted(
                                            a.getPort(),
                                            a.getLocalPort(),
                                            freePort(),
                                            b.getLocalPort()));
            String commandLine = Files.readString(Path.of("/proc", "" + daemon.pid(), "cmdline"));
            assertThat(commandLine.contains("threads.args")).isEqualTo(isAligned);

            assertThat(duringTraffic(a, b, "trace --live 2")).contains("0x000202");
            duringTraffic(
                    a,
                    b,
                    "port add c --type raw --listen %d --peer %d"
                            .formatted(freePort(), freePort()));
            duringTraffic(a, b, "port del c");
        }

        daemon.destroy();
        assertThat(daemon.waitFor()).isZero();
        assertThat(directory.resolve("log")).content().doesNotContain("cache lines", "ERROR");
    }

    private void start(String settings) throws IOException {
        Path config =
                Files.writeString(
                        directory.resolve("sw.yaml"),
                        "name: sw\nrun-dir: run\nstate-dir: state\n" + settings);
        daemon =
                new ProcessBuilder(
                                BIN.resolve("ubswitchd").toString(), "--config", config.toString())
                        .redirectErrorStream(true)
                        .redirectOutput(directory.resolve("log").toFile())
                        .start();
        await().atMost(PATIENCE).until(() -> command("port list").waitFor() == 0);
    }

    /** Runs a command, while every frame must arrive in order, and returns what it printed. */
    private String duringTraffic(DatagramSocket from, DatagramSocket to, String arguments)
            throws Exception {
        Process command = command(arguments);
        var received = new DatagramPacket(new byte[FRAME.length], FRAME.length);
        byte[] frame = FRAME.clone();
        do {
            for (frame[20] = 0; frame[20] < BURST; frame[20]++) {
                from.send(new DatagramPacket(frame, frame.length));
            }
            for (frame[20] = 0; frame[20] < BURST; frame[20]++) {
                to.receive(received);
                assertThat(received.getData()).isEqualTo(frame);
            }
        } while (command.isAlive());
        String output = command.inputReader().readAllAsString();
        assertThat(command.exitValue()).as(output).isZero();
        return output;
    }

    private Process command(String arguments) throws IOException {
        Stream<String> start =
                Stream.of(
                        BIN.resolve("ubswitch").toString(),
                        "--run-dir",
                        directory.resolve("run").toString());
        List<String> words = Stream.concat(start, Stream.of(arguments.split(" "))).toList();
        return new ProcessBuilder(words).redirectErrorStream(true).start();
    }

    private static int freePort() throws IOException {
        try (var socket = new DatagramSocket(0, LOOPBACK)) {
            return socket.getLocalPort();
        }
    }
}
