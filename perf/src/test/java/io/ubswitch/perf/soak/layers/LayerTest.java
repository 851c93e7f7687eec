package io.ubswitch.perf.soak.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.channel.MemoryChannel;
import io.ubswitch.endpoint.rpc.RpcHandler;
import io.ubswitch.endpoint.socket.SocketService;
import io.ubswitch.endpoint.socket.UbServerSocket;
import io.ubswitch.endpoint.socket.UbSocket;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Servers that go wrong on purpose. SoakTest has the ones that work. */
class LayerTest {
    private static final int TOKEN = 5;

    private Context server;
    private Context visitor;

    @BeforeEach
    void open() throws IOException {
        try (Lab lab = Lab.open()) {
            visitor =
                    lab.onFreePorts(
                            ports -> {
                                server = open(ports, 1, 2);
                                return open(ports, 2, 1);
                            });
        }
    }

    @AfterEach
    void close() {
        visitor.close();
        server.close();
    }

    @Test
    void aWrongResultIsCaught() {
        serveCalls(request -> flipLast(request.arguments()));

        assertWrong(new Calls(), "a result has");
    }

    @Test
    void aWrongNumberOfRunsIsCaught() {
        serveCalls(request -> request.arguments());

        assertWrong(new Calls(), "the number of calls that ran is 0, not 16");
    }

    @Test
    void aWrongEchoIsCaught() throws Exception {
        UbServerSocket port = SocketService.open(server, TOKEN).listen(Streams.PORT);
        Thread.startVirtualThread(
                new FutureTask<Void>(
                        () -> {
                            try (UbSocket socket = port.accept()) {
                                socket.output().write(flipLast(socket.input().readAllBytes()));
                            }
                            return null;
                        }));

        assertWrong(new Streams(), "the echo has");
    }

    @Test
    void aChannelsServerMayAdmitItsVisitorBeforeItReceives() throws Exception {
        MemoryChannel channel = Puts.builder(server, TOKEN, 0).create();
        var verifiedBytes = new AtomicInteger();
        var visiting =
                new FutureTask<Void>(
                        () -> {
                            new Puts().visit(visit((_, bytes) -> verifiedBytes.addAndGet(bytes)));
                            return null;
                        });
        Thread.startVirtualThread(visiting);

        channel.await(() -> channel.members().size() == 2, Visit.TIMEOUT);
        Thread.sleep(200); // Time for puts that do not wait.
        Puts.receive(channel);

        visiting.get();
        assertThat(verifiedBytes).hasValue(32_768);
    }

    private void serveCalls(RpcHandler echo) {
        Calls.start(server, TOKEN, echo, _ -> new byte[Long.BYTES]);
    }

    private void assertWrong(Layer layer, String message) {
        assertThatThrownBy(() -> layer.visit(visit((_, _) -> {})))
                .isInstanceOf(Visit.Wrong.class)
                .hasMessageContaining(message);
    }

    private Visit visit(Visit.Score score) {
        return new Visit(visitor, 0, server.cna(), TOKEN, true, new SplittableRandom(1), score);
    }

    private static byte[] flipLast(byte[] bytes) {
        bytes[bytes.length - 1] ^= 1;
        return bytes;
    }

    private static Context open(FreePorts ports, int cna, int peer) throws IOException {
        return Context.builder()
                .cna(cna)
                .listen(ports.socketAddress("h" + cna))
                .peer(ports.socketAddress("h" + peer))
                .open();
    }
}
