package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.config.HostPort;
import io.ubswitch.endpoint.Context;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Another user, who is only a number, connects to the sockets of this test's own programs. */
@Tag("long")
class SocketPermissionsTest {
    private static final int USER = 61_234;
    private static final int GROUP = 61_235;
    private static final String DENIED = "Permission denied";
    private static final String STATS = "{\"command\":\"stats\"}";
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    /** A source file, since that user may be unable to read the class path. */
    private static final String CLIENT =
            """
            void main(String[] args) {
                try (var channel = SocketChannel.open(UnixDomainSocketAddress.of(args[0]))) {
                    channel.write(ByteBuffer.wrap((args[1] + "\\n").getBytes()));
                    IO.print(new BufferedReader(Channels.newReader(channel, "UTF-8")).readLine());
                } catch (IOException e) {
                    IO.print(e.getMessage());
                }
            }
            """;

    private final Lab lab = Lab.open();
    private final Path client = lab.directory().resolve("Client.java");

    SocketPermissionsTest() throws IOException {}

    @BeforeEach
    void prepareClient() throws Exception {
        setMode(lab.directory(), 0755);
        setMode(Files.writeString(client, CLIENT), 0644);
        assumeTrue(
                runAsUser(USER, "test", "-x", JAVA, "-a", "-r", client).status() == 0,
                "needs root, and a JDK and a temporary directory that other users can read");
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void onlyTheGroupOfAPreparedRunDirReachesTheDaemon() throws Exception {
        LabSwitch daemon = lab.startSwitch("sw", "");
        Path socket = daemon.runDir().resolve("control.sock");
        setMode(daemon.runDir().getParent(), 0755);
        assertThat(ask(USER, socket, STATS)).isEqualTo(DENIED);

        Files.setAttribute(daemon.runDir(), "unix:gid", GROUP);
        setMode(daemon.runDir(), 02750);
        daemon.restart();
        assertThat(ask(GROUP, socket, STATS)).startsWith("{\"result\":");

        setMode(daemon.runDir(), 02755); // Now the socket's own mode is the only guard.
        assertThat(ask(USER, socket, STATS)).isEqualTo(DENIED);
    }

    @Test
    void onlyItsOwnUserInspectsAnEndpoint() throws Exception {
        try (var _ =
                lab.onFreePorts(
                        free ->
                                Context.builder()
                                        .cna(1)
                                        .listen(loopback(free.address("own")))
                                        .peer(loopback(free.address("peer")))
                                        .inspectableIn(lab.directory())
                                        .open())) {
            Path socket = lab.directory().resolve("0x000001.sock");
            Files.setAttribute(socket, "unix:gid", GROUP);
            assertThat(ask(GROUP, socket, "summary")).isEqualTo(DENIED);

            Files.setAttribute(socket, "unix:uid", USER);
            assertThat(ask(GROUP, socket, "summary")).contains("\"cna\":\"0x000001\"");
        }
    }

    private String ask(int group, Path socket, String request) throws Exception {
        return runAsUser(group, JAVA, "-XX:-UsePerfData", client, socket, request).orFail();
    }

    private static Tool.Result runAsUser(int group, Object... command) throws Exception {
        var identity = Stream.of("--reuid=" + USER, "--regid=" + group, "--clear-groups");
        return Tool.required("setpriv").run(Stream.concat(identity, Stream.of(command)).toArray());
    }

    private static InetSocketAddress loopback(HostPort address) {
        return new InetSocketAddress(address.host(), address.port());
    }

    private static void setMode(Path file, int mode) throws IOException {
        Files.setAttribute(file, "unix:mode", mode);
    }
}
