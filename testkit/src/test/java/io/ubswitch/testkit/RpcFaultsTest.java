package io.ubswitch.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.rpc.ArgumentMode;
import io.ubswitch.endpoint.rpc.FunctionId;
import io.ubswitch.endpoint.rpc.RpcClient;
import io.ubswitch.endpoint.rpc.RpcHandler;
import io.ubswitch.endpoint.rpc.RpcRequest;
import io.ubswitch.endpoint.rpc.RpcServer;
import io.ubswitch.endpoint.rpc.RpcServerBuilder;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RpcFaultsTest {
    private static final FunctionId METHOD = FunctionId.custom(9);
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final byte[] NONE = {};

    private final TestFabric fabric = TestFabric.start(1);
    private final Context host = fabric.endpoint();
    private final Semaphore started = new Semaphore(0);
    private final CountDownLatch gate = new CountDownLatch(1);

    @AfterEach
    void close() {
        gate.countDown();
        fabric.close();
    }

    @Test
    void eachCallOfSeveralContextsRunsOnceDespiteLoss() throws Exception {
        server(
                        host,
                        request -> {
                            started.release();
                            return request.arguments();
                        })
                .start("test");
        Map<CompletableFuture<byte[]>, byte[]> calls = new HashMap<>();
        var random = new Random(1);
        for (int i = 0; i < 3; i++) {
            RpcClient client = connect(fabric.endpoint());
            fabric.cable(host).lose(0.02);
            for (int j = 0; j < 30; j++) {
                byte[] bytes = new byte[1 << random.nextInt(18)];
                random.nextBytes(bytes);
                calls.put(client.callAsync(METHOD, bytes), bytes);
            }
        }

        calls.forEach((result, bytes) -> assertThat(result.join()).isEqualTo(bytes));
        assertThat(started.availablePermits()).isEqualTo(90);
    }

    @Test
    void aClientThatTakesNoResponseHoldsOnlyItsShare() throws Exception {
        RpcServer server =
                server(host, _ -> new byte[100_000])
                        .maxCalls(8)
                        .maxMemoryBytes(400_000)
                        .workers(Runnable::run)
                        .start("test");
        AsyncJetty deaf = fabric.endpoint().createAsyncJetty();
        for (int id = 0; id < 20; id++) {
            String request = "108009008000000014000000%02x00000000000000".formatted(id);
            deaf.send(
                    MemorySegment.ofArray(HexFormat.of().parseHex(request)),
                    RemoteJetty.wellKnown(host.cna(), 40, 0));
        }

        assertThat(connect(fabric.endpoint()).call(METHOD, NONE)).hasSize(100_000);
        await().atMost(PATIENCE).until(() -> server.callCount() == 4);
        List<Integer> statuses = new ArrayList<>();
        byte[] message = new byte[65_536];
        while (statuses.size() < 5) {
            if (!deaf.receive(MemorySegment.ofArray(message), PATIENCE)
                    .orElseThrow()
                    .hasImmediate()) {
                statuses.add((int) message[1]);
            }
        }
        assertThat(statuses)
                .as("two results, two without room, then no call")
                .containsExactly(0, 0, 1, 1, 1);
        deaf.close();
        await().atMost(PATIENCE).until(() -> server.callCount() == 0);
    }

    @Test
    void aServerThatDiesInACallFailsItLongBeforeItsDeadline() throws Exception {
        server(host, this::waitAtGate).start("test");
        RpcClient client =
                connect(fabric.endpoint(builder -> builder.peerTimeout(Duration.ofSeconds(1))));
        var result = client.callAsync(METHOD, MemorySegment.NULL, Duration.ofDays(1));
        started.acquire();

        fabric.kill(host);

        assertThatThrownBy(result::get).hasCauseInstanceOf(FabricException.class);
    }

    @Test
    void afterARestartOnlyAWellKnownClientGoesOn() throws Exception {
        server(host, this::waitAtGate).start("test");
        Context caller = fabric.endpoint();
        RpcClient byName = connect(caller);
        RpcClient byId =
                RpcClient.builder(caller).connect(RemoteJetty.wellKnown(host.cna(), 40, 0));
        var cutOff = byId.callAsync(METHOD, MemorySegment.NULL, Duration.ofDays(1));
        started.acquire();

        fabric.kill(host);
        server(fabric.endpoint(builder -> builder.cna(host.cna())), _ -> new byte[] {2})
                .start("test");

        assertThat(connect(caller).call(METHOD, NONE)).containsExactly(2);
        assertThat(byId.call(METHOD, NONE)).containsExactly(2);
        // Either the Send of the Request fails, or the new server answers a probe.
        assertThatThrownBy(cutOff::get)
                .hasMessageFindingMatch("restarted|CHANNEL_RESET|PEER_RESTARTED");
        assertThatThrownBy(() -> byName.call(METHOD, NONE))
                .isInstanceOfSatisfying(
                        FabricException.class,
                        failure ->
                                assertThat(failure.syndrome()).isEqualTo(Syndrome.PEER_RESTARTED));
    }

    @Test
    void aClientThatRestartsLeavesNothingAtTheServer() throws Exception {
        RpcServer server = server(host, this::waitAtGate).start("test");
        Context caller = fabric.endpoint();
        var _ = connect(caller).callAsync(METHOD, new byte[50_000]);
        started.acquire();

        fabric.kill(caller);
        RpcClient successor = connect(fabric.endpoint(builder -> builder.cna(caller.cna())));
        gate.countDown();

        assertThat(successor.call(METHOD, NONE)).hasSize(3_000_000);
        await().atMost(PATIENCE).until(() -> server.callCount() == 0);
    }

    private byte[] waitAtGate(RpcRequest request) throws InterruptedException {
        started.release();
        gate.await();
        return new byte[3_000_000];
    }

    private static RpcServerBuilder server(Context context, RpcHandler handler) {
        return RpcServer.builder(context)
                .wellKnownId(40)
                .method(METHOD, "method", ArgumentMode.BY_VALUE, handler);
    }

    private RpcClient connect(Context context) throws Exception {
        return RpcClient.builder(context).connect(host.cna(), "test", 0);
    }
}
