package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.Program;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real daemons and endpoints on {@code aeron} ports. Port a leads to this JVM, b to a process. */
class AeronTest {
    private static final int CNA_A = 0x101;
    private static final int CNA_B = 0x202;
    private static final String ROUTES = "routes: [{to: 0x101, via: a}, {to: 0x202, via: b}]\n";

    private final Lab lab = Lab.open();
    private final Path directory = lab.directory().resolve("aeron");
    private final List<Context> contexts = new ArrayList<>();

    AeronTest() throws IOException {}

    /** Serves at b. Takes the driver's directory, and perhaps two addresses. */
    static final class Peer {
        public static void main(String[] args) throws IOException, InterruptedException {
            var builder = Context.builder().cna(CNA_B).aeron(2).peerTimeout(PATIENCE);
            builder.aeronDriver(Path.of(args[0]), false);
            if (args.length > 1) {
                builder.listen(Host.resolve(HostPort.parse(args[1])));
                builder.peer(Host.resolve(HostPort.parse(args[2])));
            }
            Responder.serve(builder.open());
            IO.println(Responder.READY);
            Thread.currentThread().join();
        }
    }

    @AfterEach
    void closeAll() {
        try (lab) {
            contexts.forEach(Context::close);
        }
    }

    @Test
    void ipcOutlivesTheKillingOfEachSideAndLeavesNothingBehind() throws Exception {
        LabSwitch daemon = lab.startSwitch("sw", ipcPorts("", "") + ROUTES);
        Child peer = startPeer(directory);
        Context context = open(builder(1));
        Traffic traffic = new Traffic(context, CNA_B).start();
        traffic.awaitPasses(2);
        assertThat(daemon.ports()).allMatch(port -> port.retransmits() == 0, "nothing was lost");

        daemon.process().kill(); // It came first, so it ran the driver.
        daemon.restart();
        traffic.awaitPasses(2);
        daemon.process().kill(); // Now an endpoint does.
        daemon.restart();
        traffic.awaitPasses(2);
        traffic.finish();

        peer.kill();
        peer = startPeer(directory);
        new Traffic(context, CNA_B).start().finish();

        context.close();
        assertThat(daemon.process().stop()).isZero();
        assertThat(daemon.process().errors()).doesNotContain("Aeron", "Exception");
        peer.stop(); // It never closes its context.
        assertThat(directory).doesNotExist();
    }

    @Test
    void aKeyAndFaultsWorkAndEightLinksFitIn64Mib() throws Exception {
        Path key = Files.writeString(lab.directory().resolve("key"), "k".repeat(32));
        var ports =
                new StringBuilder(
                        ipcPorts(", key-file: " + key, ", faults: {loss: 2%, layer: datagram}"));
        for (int stream = 3; stream <= 8; stream++) {
            ports.append(
                    "  - {name: p%d, type: aeron, stream: %d, aeron-dir: %s}\n"
                            .formatted(stream, stream, directory));
        }
        LabSwitch daemon = lab.startSwitch("sw", ports + ROUTES);
        for (int stream = 3; stream <= 8; stream++) {
            open(builder(stream));
        }
        Responder.serve(open(builder(2).cna(CNA_B)));

        new Traffic(open(builder(1).keyFile(key)), CNA_B).start().finish();

        await().atMost(PATIENCE).until(() -> daemon.ports().stream().allMatch(PortStatus::up));
        assertThat(daemon.ports().get(1).retransmits()).isPositive();
        try (Stream<Path> files = Files.walk(directory)) {
            assertThat(files.mapToLong(file -> file.toFile().length()).sum())
                    .isBetween(48L << 20, 64L << 20);
        }
        assertThatThrownBy(() -> open(builder(8)))
                .hasMessageContaining("stream 8 of aeron:ipc already has both its ends");
    }

    @Test
    @Tag("long")
    void udpChannelsJoinTwoDriversAndOutliveTheKillingOfEither() throws Exception {
        Path other = lab.directory().resolve("other");
        List<String> addresses = new ArrayList<>();
        List<Child> peers = new ArrayList<>();
        LabSwitch daemon =
                lab.onFreePorts(
                        free -> {
                            String host = "" + free.address("host");
                            String port = "" + free.address("port");
                            addresses.addAll(0, List.of(host, port));
                            peers.add(startPeer(other, host, port));
                            String keys =
                                    ", listen: '%s', peer: 'aeron:udp?endpoint=%s'"
                                            .formatted(port, host);
                            return lab.startSwitch("sw", ipcPorts("", keys) + ROUTES);
                        });
        Context context = open(builder(1));
        Traffic traffic = new Traffic(context, CNA_B).start();
        traffic.awaitPasses(1);
        assertThat(daemon.ports().get(1).link().orElseThrow().datagramBytes()).isEqualTo(1376);

        daemon.process().kill();
        daemon.restart();
        traffic.awaitPasses(1);
        traffic.finish();

        peers.getLast().kill();
        startPeer(other, addresses.get(0), addresses.get(1));
        new Traffic(context, CNA_B).start().finish();
    }

    @Test
    void aUdpChannelCountsAnotherHostAndKeepsItsLink() throws Exception {
        List<InetSocketAddress> addresses = new ArrayList<>();
        LabSwitch daemon =
                lab.onFreePorts(
                        free -> {
                            addresses.addFirst(free.socketAddress("port"));
                            String keys =
                                    ", listen: '%s', peer: '127.0.0.2:%d'"
                                            .formatted(
                                                    free.address("port"),
                                                    free.address("port").port());
                            return lab.startSwitch("sw", ipcPorts("", keys) + ROUTES);
                        });
        InetSocketAddress port = addresses.getFirst();
        Responder.serve(open(udpHost("127.0.0.2", port).cna(CNA_B)));
        Traffic traffic = new Traffic(open(builder(1)), CNA_B).start();
        traffic.awaitPasses(1);
        assertThat(daemon.ports().get(1).refusedDatagrams()).containsEntry("stranger", 0L);

        open(udpHost("127.0.0.3", port).cna(0x303));

        await().atMost(PATIENCE)
                .until(() -> daemon.ports().get(1).refusedDatagrams().get("stranger") >= 3);
        traffic.finish();
        assertThat(daemon.ports().get(1).linkUps()).isOne();
    }

    @Test
    @Tag("long")
    void anExternalDriverMayBeKilledAndItsFilesAreLeftAlone() throws Exception {
        String external = ", driver: external";
        Child driver = startExternalDriver();
        LabSwitch daemon = lab.startSwitch("sw", ipcPorts(external, external) + ROUTES);
        Responder.serve(open(builder(2).cna(CNA_B).aeronDriver(directory, true)));
        Traffic traffic = new Traffic(open(builder(1).aeronDriver(directory, true)), CNA_B).start();
        traffic.awaitPasses(1);

        driver.kill();
        startExternalDriver();
        traffic.awaitPasses(2);
        daemon.process().kill();
        daemon.restart();
        traffic.awaitPasses(2);
        traffic.finish();

        contexts.forEach(Context::close);
        daemon.process().stop();
        assertThat(directory.resolve("cnc.dat")).exists();
        assertThat(Path.of(directory + ".ubswitch-lock")).doesNotExist();
    }

    @Test
    void aMissingDriverAndARefusedChannelAreExplained() {
        assertThatThrownBy(() -> open(builder(1).aeronDriver(directory, true)))
                .hasMessageContaining("no Aeron media driver runs in " + directory);
        assertThatThrownBy(
                        () ->
                                lab.startSwitch(
                                        "sw", ipcPorts("", ", peer: 'aeron:ipc?term-length=100k'")))
                .hasMessageContaining("port b: the Aeron driver refused")
                .hasMessageContaining("102400");
        assertThat(directory).doesNotExist();
    }

    @Test
    void aMissingJarOrFlagIsNamed() throws Exception {
        String all = System.getProperty("java.class.path");
        var others =
                Arrays.stream(all.split(File.pathSeparator)).filter(it -> !it.contains("aeron"));

        assertThat(runPeerWithoutFlags(String.join(File.pathSeparator, others.toList())))
                .contains("needs io.ubswitch:ubswitch-ports-aeron");
        assertThat(runPeerWithoutFlags(all))
                .contains("start java with --add-exports=java.base/jdk.internal.misc");
    }

    @Test
    void aDaemonWithNoAeronPortLoadsNothingOfAeron() throws Exception {
        try (var fabric = new TestFabric("500ms", it -> it.attachEndpoint("a"))) {
            String pid = "" + fabric.daemon().process().pid();

            assertThat(run("jcmd", pid, "VM.class_hierarchy"))
                    .contains("io.ubswitch.ports.UdpSocket")
                    .doesNotContain("io.aeron.", "org.agrona.", "io.ubswitch.aeron.");
        }
    }

    private String ipcPorts(String keysOfA, String keysOfB) {
        return """
        ports:
          - {name: a, type: aeron, aeron-dir: %s%s}
          - {name: b, type: aeron, stream: 2, aeron-dir: %s%s}
        """
                .formatted(directory, keysOfA, directory, keysOfB);
    }

    private ContextBuilder builder(int stream) {
        return Context.builder()
                .cna(CNA_A)
                .aeron(stream)
                .aeronDriver(directory, false)
                .peerTimeout(PATIENCE);
    }

    /** Listens at the switch's port number, on another address of the loopback network. */
    private ContextBuilder udpHost(String host, InetSocketAddress switchPort) {
        return builder(2)
                .aeronDriver(lab.directory().resolve("hosts"), false)
                .listen(new InetSocketAddress(host, switchPort.getPort()))
                .peer(switchPort);
    }

    private Context open(ContextBuilder builder) throws IOException {
        contexts.add(builder.open());
        return contexts.getLast();
    }

    private Child startPeer(Path driver, String... addresses) throws IOException {
        var arguments = Stream.concat(Stream.of("" + driver), Stream.of(addresses));
        Child peer =
                lab.start("peer", new Program("ubperf", Peer.class.getName()), arguments.toList());
        peer.awaitText(Responder.READY);
        return peer;
    }

    private Child startExternalDriver() throws IOException {
        Path started = directory.resolve("loss-report.dat");
        Files.deleteIfExists(started);
        Path settings =
                Files.writeString(
                        lab.directory().resolve("driver.properties"),
                        """
                        aeron.dir=%s
                        aeron.dir.delete.on.start=true
                        aeron.threading.mode=SHARED
                        """
                                .formatted(directory));
        var program = new Program("ubperf", "io.aeron.driver.MediaDriver");
        Child driver = lab.start("media driver", program, List.of("" + settings));
        driver.awaitReady(() -> Files.exists(started));
        return driver;
    }

    private String runPeerWithoutFlags(String classPath) throws IOException {
        return run("java", "-cp", classPath, Peer.class.getName(), "" + directory);
    }

    private static String run(String jdkTool, String... arguments) throws IOException {
        String tool = Path.of(System.getProperty("java.home"), "bin", jdkTool).toString();
        var command = Stream.concat(Stream.of(tool), Stream.of(arguments)).toList();
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (var output = process.inputReader()) {
            return output.readAllAsString();
        } finally {
            process.destroyForcibly();
        }
    }
}
