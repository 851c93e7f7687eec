package io.ubswitch.endpoint.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectionServerTest {
    private static final String CNA = "0x000202";

    @TempDir Path directory;

    private InspectionServer start(Object reply) throws IOException {
        return InspectionServer.start(directory, CNA, _ -> reply);
    }

    private SocketChannel send(String name, String text) throws IOException {
        var channel =
                SocketChannel.open(UnixDomainSocketAddress.of(directory.resolve(name + ".sock")));
        channel.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
        return channel;
    }

    private String ask(String name, String text) throws IOException {
        try (SocketChannel channel = send(name, text)) {
            return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
        }
    }

    @Test
    void writesRecordsInSnakeCaseWithoutNullsAndWithTextEscaped() throws IOException {
        var port = new Report.Port(0, "a\"\\\né", null, null, "up", null, List.of(1, 2), 3, 4);
        try (var _ = start(port)) {
            assertThat(ask(CNA, "summary\r\n"))
                    .isEqualTo(
                            """
                            {"port":0,"type":"a\\u0022\\u005c\\u000aé","state":"up",\
                            "credit_cells":[1,2],"link_ups":3,"retransmits":4}
                            """);
            assertThat(ask(CNA, "close\n")).contains("\"error\":\"ask for 'summary' or 'details'");
            assertThat(ask(CNA, "x".repeat(64))).contains("\"error\"");
        }
    }

    @Test
    void isPrivateAndLeavesNothingBehind() throws IOException {
        directory = directory.resolve("new");
        try (var _ = start(1)) {
            assertThat(Files.getPosixFilePermissions(directory))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            assertThat(Files.getPosixFilePermissions(directory.resolve(CNA + ".sock")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void takesOverADeadEndpointsNameButNotALiveOnesOrAFiles() throws IOException {
        try (var dead = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            dead.bind(UnixDomainSocketAddress.of(directory.resolve(CNA + ".sock")));
        }
        Path file = Files.writeString(directory.resolve(CNA + "-2.sock"), "mine");
        try (var _ = start(1);
                var _ = start(2)) {
            assertThat(ask(CNA, "details\n")).isEqualTo("1\n");
            assertThat(ask(CNA + "-3", "details\n")).isEqualTo("2\n");
        }
        assertThat(file).hasContent("mine");
    }

    @Test
    void stuckClientsMakeWayForOthers() throws IOException {
        List<SocketChannel> stuck = new ArrayList<>();
        try (var _ = start("x".repeat(1 << 19))) {
            for (int i = 0; i < 20; i++) {
                stuck.add(send(CNA, i % 2 == 0 ? "" : "details\n"));
            }
            assertThat(ask(CNA, "details\n")).hasSize((1 << 19) + 3);
            assertThat(stuck.getFirst().read(ByteBuffer.allocate(1))).isEqualTo(-1);
        } finally {
            for (SocketChannel channel : stuck) {
                channel.close();
            }
        }
    }

    @Test
    void aDirectoryThatCannotBeUsedIsNamed() {
        directory = directory.resolve("d".repeat(100));
        assertThatThrownBy(() -> start(1)).hasMessageContainingAll("" + directory, "88 bytes");
    }

    @Test
    void theVariableIsASwitchOrADirectory() throws IOException {
        assertThat(SocketDirectory.isWanted(Map.of())).isFalse();
        assertThat(SocketDirectory.isWanted(Map.of("UBSWITCH_INSPECT", "Off"))).isFalse();
        assertThat(SocketDirectory.isWanted(Map.of("UBSWITCH_INSPECT", "1"))).isTrue();
        assertThat(SocketDirectory.isWanted(Map.of("UBSWITCH_INSPECT", "/d"))).isTrue();
        assertThatThrownBy(() -> SocketDirectory.isWanted(Map.of("UBSWITCH_INSPECT", "d")))
                .hasMessageContaining("UBSWITCH_INSPECT is 'd'");

        assertThat(SocketDirectory.find(Map.of("UBSWITCH_INSPECT", "/d"), true)).hasToString("/d");
        assertThat(SocketDirectory.find(Map.of("UBSWITCH_INSPECT", "1"), true))
                .hasToString("/run/ubswitch-endpoints");
        assertThat(SocketDirectory.find(Map.of("XDG_RUNTIME_DIR", "/r"), false))
                .hasToString("/r/ubswitch-endpoints");
        assertThat(SocketDirectory.find(Map.of("HOME", "/h"), false))
                .hasToString("/h/.local/state/ubswitch-endpoints");
    }
}
