package io.ubswitch.endpoint.socket;

import static io.ubswitch.endpoint.messaging.TwoContexts.FAR;
import static io.ubswitch.endpoint.messaging.TwoContexts.NEAR;
import static io.ubswitch.endpoint.messaging.TwoContexts.PATIENCE;
import static io.ubswitch.endpoint.messaging.TwoContexts.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.messaging.TwoContexts;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SocketTest {
    private static final int TOKEN = 5;
    private static final int WINDOW = 100_000;
    private static final Duration BRIEFLY = Duration.ofMillis(20);

    private static TwoContexts contexts;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private SocketService near;
    private SocketService far;
    private UbServerSocket port;

    @BeforeAll
    static void openContexts() throws IOException {
        contexts = new TwoContexts(false);
    }

    @AfterAll
    static void closeContexts() {
        contexts.close();
    }

    @BeforeEach
    void openServices() throws IOException {
        near = SocketService.open(contexts.near, TOKEN);
        far = SocketService.open(contexts.far, TOKEN, WINDOW);
        port = far.listen(80);
    }

    @AfterEach
    void closeServices() {
        near.close();
        far.close();
        threads.close();
    }

    @Test
    void manyConnectionsEchoAtOnceAndLeaveNothingBehind() throws Exception {
        List<Future<Integer>> mismatches = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            UbSocket client = connect();
            UbSocket server = port.accept();
            byte[] bytes = randomBytes(i == 1 ? 5_000_000 : i * 1501);
            var _ = threads.submit(() -> echo(server));
            var _ = threads.submit(() -> writeInPieces(client, bytes));
            mismatches.add(
                    threads.submit(() -> Arrays.mismatch(client.input().readAllBytes(), bytes)));
        }

        for (Future<Integer> mismatch : mismatches) {
            assertThat(mismatch.get()).isEqualTo(-1);
        }
        await().atMost(PATIENCE).until(() -> near.connectionCount() + far.connectionCount() == 0);
    }

    @Test
    void aSlowReaderHoldsUpOnlyItsOwnConnection() throws Exception {
        UbSocket writer = connect();
        UbSocket slow = port.accept();
        ByteBuffer bytes = ByteBuffer.wrap(randomBytes(2 * WINDOW));
        writer.setTimeout(BRIEFLY);

        SocketTimeoutException full =
                catchThrowableOfType(SocketTimeoutException.class, () -> writer.write(bytes));
        assertThat(full.bytesTransferred).isEqualTo(WINDOW);
        connect().output().write(200);
        assertThat(port.accept().input().read()).isEqualTo(200);
        assertThat(slow.input().available()).isEqualTo(WINDOW);

        writer.setTimeout(Duration.ZERO);
        Future<Integer> rest = threads.submit(() -> writer.write(bytes));
        assertThat(slow.input().readNBytes(2 * WINDOW)).isEqualTo(randomBytes(2 * WINDOW));
        assertThat(rest.get()).isEqualTo(WINDOW);
    }

    @Test
    void eitherHalfEndsByItself() throws Exception {
        UbSocket client = connect();
        UbSocket server = port.accept();

        client.shutdownOutput();
        assertThat(server.input().read()).isEqualTo(-1);
        server.output().write(7);

        assertThat(client.input().read()).isEqualTo(7);
        assertThatThrownBy(() -> client.output().write(1)).hasMessageContaining("shut down");
        assertThat(List.of(client.peerCna(), server.peerCna(), server.port()))
                .containsExactly(FAR, NEAR, 80);
    }

    @Test
    void closingDeliversAllThatWasWrittenEvenWithInputUnread() throws Exception {
        UbSocket client = connect();
        UbSocket server = port.accept();
        server.output().write(1);

        client.output().write(randomBytes(WINDOW));
        client.close();
        near.close();

        assertThat(server.input().readAllBytes()).isEqualTo(randomBytes(WINDOW));
        assertThatThrownBy(() -> server.output().write(1))
                .hasMessageContaining("closed by the peer");
        assertThat(client.isOpen()).isFalse();
        assertThatThrownBy(() -> client.input().read()).isInstanceOf(ClosedChannelException.class);
        server.close();
    }

    @Test
    void closingWakesThoseWhoWait() throws Exception {
        UbSocket client = connect();
        UbSocket server = port.accept();
        Future<Integer> reading = threads.submit(() -> client.input().read());
        Future<Integer> writing =
                threads.submit(() -> client.write(ByteBuffer.allocate(2 * WINDOW)));
        Future<UbSocket> accepting = threads.submit(() -> port.accept());
        await().atMost(PATIENCE).until(() -> server.input().available() == WINDOW);

        client.close();
        port.close();

        for (Future<?> call : List.of(reading, writing, accepting)) {
            assertThatThrownBy(call::get).hasCauseInstanceOf(ClosedChannelException.class);
        }
    }

    @Test
    void aTimeoutOrAnInterruptLeavesItUsable() throws Exception {
        assertThatThrownBy(() -> port.accept(BRIEFLY)).isInstanceOf(SocketTimeoutException.class);
        UbSocket client = connect();
        client.setTimeout(BRIEFLY);
        assertThatThrownBy(() -> client.input().read()).isInstanceOf(SocketTimeoutException.class);
        client.setTimeout(PATIENCE);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> client.input().read())
                .isExactlyInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();

        port.accept().output().write(9);

        assertThat(client.input().read()).isEqualTo(9);
    }

    @Test
    void refusesConnections() throws Exception {
        assertThatThrownBy(() -> near.connect(FAR, 81, PATIENCE))
                .isInstanceOf(ConnectException.class)
                .hasMessage("peer 0x000202, port 81: nothing listens on the port");
        UbSocket first = connect();
        threads.invokeAll(Collections.<Callable<UbSocket>>nCopies(1023, this::connect));
        assertThatThrownBy(this::connect)
                .isInstanceOf(ConnectException.class)
                .hasMessageContaining("too many");

        port.close();
        assertThatThrownBy(() -> first.input().read())
                .isInstanceOf(SocketException.class)
                .hasMessageContaining("reset");
        far.close();
        far = SocketService.open(contexts.far, TOKEN + 1);
        port = far.listen(80);
        assertThatThrownBy(this::connect)
                .isInstanceOf(ConnectException.class)
                .hasMessageContaining("token");
    }

    @Test
    void refusesMisuse() throws Exception {
        assertThatThrownBy(() -> far.listen(80)).isInstanceOf(BindException.class);
        assertThatThrownBy(() -> far.listen(65_536)).hasMessageContaining("1 to 65535");
        assertThatThrownBy(() -> near.connect(NEAR, 80, PATIENCE)).hasMessageContaining("itself");
        assertThatThrownBy(() -> SocketService.open(contexts.far, 0)).hasMessageContaining("taken");
        UbSocket client = connect();

        near.close();

        assertThatThrownBy(() -> client.output().write(1))
                .hasMessageContaining("service is closed");
        assertThatThrownBy(this::connect).hasMessageContaining("closed");
    }

    private UbSocket connect() throws IOException {
        return near.connect(FAR, 80, PATIENCE);
    }

    private static long echo(UbSocket socket) throws IOException {
        try (socket) {
            return socket.input().transferTo(socket.output());
        }
    }

    private static int writeInPieces(UbSocket socket, byte[] bytes) throws IOException {
        var random = new Random(bytes.length);
        int at = 0;
        while (at < bytes.length) {
            at +=
                    socket.write(
                            ByteBuffer.wrap(
                                    bytes,
                                    at,
                                    Math.min(bytes.length - at, 1 << random.nextInt(19))));
        }
        socket.shutdownOutput();
        return at;
    }
}
