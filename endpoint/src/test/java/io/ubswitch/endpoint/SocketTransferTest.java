package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.A;
import static io.ubswitch.endpoint.Pair.B;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Pair.Side;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The public API over real sockets. */
class SocketTransferTest {
    private Pair pair;

    @BeforeEach
    void findPorts() throws IOException {
        pair = new Pair();
    }

    @AfterEach
    void closeContexts() {
        pair.close();
    }

    @ParameterizedTest(name = "caller-driven: {0}")
    @ValueSource(booleans = {false, true})
    void writesReadsAndSends(boolean isCallerDriven) throws Exception {
        int size = 20_000_001;
        Side a = pair.open(pair.builderA().callerDriven(isCallerDriven), size);
        Side b = pair.open(pair.builderB(), size);
        RemoteSegment data = a.dataOf(B);

        a.fill(1);
        a.jetty().postWrite(11, a.segment(), 0, data, 0, size);
        Completion written = a.next().orThrow();
        assertThat(written.id()).isEqualTo(11);
        assertThat(written.opcode()).isEqualTo(Opcode.WRITE);
        assertThat(written.length()).isEqualTo(size);
        assertThat(b.memory().mismatch(a.memory())).isEqualTo(-1);

        b.fill(2);
        a.jetty().postRead(12, a.segment(), 0, data, 0, size);
        assertThat(a.next().orThrow().opcode()).isEqualTo(Opcode.READ);
        assertThat(a.memory().mismatch(b.memory())).isEqualTo(-1);

        a.fill(3);
        b.jetty().postReceive(21, b.segment(), 0, size);
        a.jetty().postSend(13, a.segment(), 0, size, a.inboxOf(B));
        assertThat(a.next().orThrow().peerJettyId()).isEqualTo(b.jetty().id());
        Completion received = b.next().orThrow();
        assertThat(received.id()).isEqualTo(21);
        assertThat(received.peerCna()).isEqualTo(A);
        assertThat(received.length()).isEqualTo(size);
        assertThat(b.memory().mismatch(a.memory())).isEqualTo(-1);
        assertThat(b.context().count(Counter.ICRC_ERRORS)).isZero();
    }
}
