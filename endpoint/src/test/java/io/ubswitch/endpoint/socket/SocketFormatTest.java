package io.ubswitch.endpoint.socket;

import static io.ubswitch.endpoint.messaging.TwoContexts.FAR;
import static io.ubswitch.endpoint.messaging.TwoContexts.NEAR;
import static io.ubswitch.endpoint.messaging.TwoContexts.PATIENCE;
import static io.ubswitch.endpoint.messaging.TwoContexts.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.messaging.RawPeer;
import io.ubswitch.endpoint.messaging.TwoContexts;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A socket service against a peer that speaks in literal bytes. */
class SocketFormatTest {
    private static final RemoteJetty SERVICE = RemoteJetty.wellKnown(FAR, 2, 0);

    private static TwoContexts contexts;
    private static RawPeer raw;
    private static SocketService service;
    private static UbServerSocket port;
    private static long connections = 0x0102030405060700L;
    private final String id = "%016x".formatted(nextConnection());

    @BeforeAll
    static void open() throws IOException {
        contexts = new TwoContexts(false);
        raw = new RawPeer(contexts.near, jetty -> jetty.wellKnownId(2));
        service = SocketService.open(contexts.far, 0, 1024);
        port = service.listen(0x1234);
    }

    @AfterAll
    static void close() {
        contexts.close();
    }

    @Test
    void aConnectionFromStartToEnd() throws Exception {
        UbSocket socket = accept();

        raw.send(SERVICE, "0103 1234 00000000" + id + "aa".repeat(256));
        assertThat(socket.input().readNBytes(256)).containsOnly(0xAA);
        assertThat(next()).isEqualTo(hex("0104 1234 00000100" + id));

        socket.output().write(hex("010203"));
        assertThat(next()).isEqualTo(hex("0103 1234 00000000" + id + "010203"));
        raw.send(SERVICE, "0104 1234 00000001" + id);
        socket.output().write(4);
        assertThat(next()).isEqualTo(hex("0103 1234 00000003" + id + "04"));
        socket.shutdownOutput();
        assertThat(next()).isEqualTo(hex("0105 1234 00000004" + id));

        raw.send(SERVICE, "0106 1234 00000100" + id);
        assertThat(socket.input().read()).isEqualTo(-1);
        raw.send(SERVICE, "0108 1234 00000000" + id);
        assertThat(next()).isEqualTo(hex("0107 1234 00000003" + id));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a gap in the data,    0103 1234 00000001, 1",
        "data past the window, 0103 1234 00000000, 1025",
        "an end after a gap,   0105 1234 00000001, 0",
        "a second accept,      0102 1234 00000400, 0",
        "an unknown type,      0109 1234 00000000, 0"
    })
    void aBrokenPeerIsReset(String what, String head, int dataBytes) throws Exception {
        UbSocket socket = accept();

        raw.jetty.send(
                MemorySegment.ofArray(Arrays.copyOf(hex(head + id), 16 + dataBytes)), SERVICE);

        assertThat(next()).isEqualTo(hex("0107 1234 00000004" + id));
        assertThatThrownBy(() -> socket.input().read()).isInstanceOf(SocketException.class);
    }

    @Test
    void shortMessagesAndOtherVersionsAreDropped() throws Exception {
        raw.send(SERVICE, "0101 1234 00000400");
        raw.send(SERVICE, "0201 1234 00000400" + id);
        raw.send(SERVICE, "0101 4321 00000400" + id);

        assertThat(next()).isEqualTo(hex("0107 4321 00000001" + id));
    }

    @Test
    void aConnectionThatIsNotAnsweredTimesOutAndIsTakenBack() throws Exception {
        assertThatThrownBy(() -> service.connect(NEAR, 7, Duration.ofMillis(20)))
                .isInstanceOf(SocketTimeoutException.class);

        byte[] connect = next();
        assertThat(connect).hasSize(16).startsWith(hex("0101 0007 00000400"));
        assertThat(next())
                .isEqualTo(hex("0107 0007 00000003" + HexFormat.of().formatHex(connect, 8, 16)));
    }

    private static long nextConnection() {
        return ++connections;
    }

    private UbSocket accept() throws Exception {
        raw.send(SERVICE, "0101 1234 00000003" + id);
        assertThat(next()).isEqualTo(hex("0102 1234 00000400" + id));
        return port.accept(PATIENCE);
    }

    /** A pause can bring a probe at any point. */
    private static byte[] next() throws Exception {
        byte[] message = raw.receive();
        return message[1] == 8 ? next() : message;
    }
}
