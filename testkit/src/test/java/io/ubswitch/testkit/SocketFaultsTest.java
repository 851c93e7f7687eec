package io.ubswitch.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.socket.SocketService;
import io.ubswitch.endpoint.socket.UbServerSocket;
import io.ubswitch.endpoint.socket.UbSocket;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SocketFaultsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final TestFabric fabric = TestFabric.start(1);
    private final Context host = fabric.endpoint();

    @AfterEach
    void close() {
        fabric.close();
    }

    @Test
    void aStreamSurvivesLossAndItsWritersContext() throws Exception {
        UbServerSocket port = SocketService.open(host, 0).listen(80);
        Context writer = fabric.endpoint();
        byte[] bytes = new byte[1 << 20];
        new Random(1).nextBytes(bytes);
        fabric.cable(host).lose(0.03);

        try (UbSocket socket = connect(writer)) {
            socket.output().write(bytes);
        }
        fabric.kill(writer);

        assertThat(port.accept().input().readAllBytes()).isEqualTo(bytes);
    }

    @Test
    void aDeadPeerFailsAnIdleReaderAndAWriterThatCloses() throws Exception {
        UbServerSocket port = SocketService.open(host, 0).listen(80);
        Context near = fabric.endpoint(builder -> builder.peerTimeout(Duration.ofSeconds(1)));
        SocketService service = SocketService.open(near, 0);
        UbSocket reader = service.connect(host.cna(), 80, PATIENCE);
        UbSocket writer = service.connect(host.cna(), 80, PATIENCE);
        port.accept().output().write(5);
        reader.input().skipNBytes(1);

        fabric.kill(host);
        writer.output().write(1);

        assertThatThrownBy(writer::close).isInstanceOf(FabricException.class);
        assertThatThrownBy(() -> reader.input().read()).isInstanceOf(FabricException.class);
        assertThat(service.connectionCount()).isZero();
    }

    @Test
    void closingTellsOfBytesThatNeverLeftSinceThePeerClosed() throws Exception {
        UbServerSocket port = SocketService.open(host, 0).listen(80);
        UbSocket writer = connect(fabric.endpoint());
        UbSocket quitter = port.accept();
        fabric.cable(host).delay(Duration.ofMinutes(1));
        for (int i = 0; i < 10; i++) {
            writer.output().write(i);
        }

        quitter.setTimeout(Duration.ofMillis(1));
        assertThatThrownBy(quitter::close).isInstanceOf(SocketTimeoutException.class);

        assertThat(writer.input().read()).isEqualTo(-1);
        assertThatThrownBy(writer::close).hasMessageContaining("before all was sent");
        fabric.cable(host).delay(Duration.ZERO);
    }

    @Test
    void aRestartEndsOldConnectionsAndAllowsNewOnes() throws Exception {
        var _ = SocketService.open(host, 0).listen(80);
        SocketService service = SocketService.open(fabric.endpoint(), 0);
        UbSocket old = service.connect(host.cna(), 80, PATIENCE);

        fabric.kill(host);
        Context successor = fabric.endpoint(builder -> builder.cna(host.cna()));
        UbServerSocket port = SocketService.open(successor, 0).listen(80);

        old.output().write(1);
        assertThatThrownBy(() -> old.input().read()).isInstanceOf(FabricException.class);
        service.connect(host.cna(), 80, PATIENCE).output().write(2);
        assertThat(port.accept().input().read()).isEqualTo(2);
    }

    private UbSocket connect(Context from) throws IOException {
        return SocketService.open(from, 0).connect(host.cna(), 80, PATIENCE);
    }
}
