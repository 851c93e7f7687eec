package io.ubswitch.endpoint.rpc;

import static io.ubswitch.endpoint.messaging.TwoContexts.FAR;
import static io.ubswitch.endpoint.messaging.TwoContexts.NEAR;
import static io.ubswitch.endpoint.messaging.TwoContexts.PATIENCE;
import static io.ubswitch.endpoint.messaging.TwoContexts.hex;
import static io.ubswitch.endpoint.messaging.TwoContexts.randomBytes;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.messaging.TwoContexts;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RpcTest {
    private static final int TOKEN = 77;
    private static final FunctionId METHOD = FunctionId.custom(9);
    private static final byte[] NONE = {};

    private static TwoContexts contexts;
    private final List<AutoCloseable> opened = new ArrayList<>();
    private final CountDownLatch gate = new CountDownLatch(1);
    private final Semaphore started = new Semaphore(0);
    private RpcServer server;

    @BeforeAll
    static void open() throws IOException {
        contexts = new TwoContexts(false);
    }

    @AfterAll
    static void close() {
        contexts.close();
    }

    @AfterEach
    void closeOpened() throws Exception {
        gate.countDown();
        for (AutoCloseable each : opened.reversed()) {
            each.close();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 40_960, 40_961, 65_520, 65_521, 131_056, 3_000_001})
    void echoesInEitherMode(int length) throws Exception {
        serve(
                server(RpcRequest::arguments)
                        .method("lazy", ArgumentMode.BY_REFERENCE, RpcRequest::arguments));
        RpcClient client = connect(RpcClient.builder(contexts.near));
        byte[] bytes = randomBytes(length);

        assertThat(Arrays.mismatch(client.call(METHOD, bytes), bytes)).isEqualTo(-1);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment confined = arena.allocateFrom(JAVA_BYTE, bytes);
            assertThat(
                            Arrays.mismatch(
                                    client.call(client.lookUp("lazy"), confined, PATIENCE), bytes))
                    .isEqualTo(-1);
        }
    }

    @Test
    void externalArgumentsAreFreeWhileTheMethodRuns() throws Exception {
        serve(server(this::echoAfterGate));
        MemorySegment memory = Arena.ofAuto().allocateFrom(JAVA_BYTE, randomBytes(50_000));

        RpcCall call = connect(RpcClient.builder(contexts.near)).start(METHOD, memory, PATIENCE);
        call.argumentsFree().get();
        memory.fill((byte) 0);
        gate.countDown();

        assertThat(call.result().get()).isEqualTo(randomBytes(50_000));
    }

    @Test
    void inlineArgumentsAreFreeAtOnce() throws Exception {
        serve(server(this::echoAfterGate));
        RpcClient client = connect(RpcClient.builder(contexts.near));
        byte[] bytes = randomBytes(40_960);

        RpcCall call = client.start(METHOD, MemorySegment.ofArray(bytes), PATIENCE);
        assertThat(call.argumentsFree()).isDone();
        Arrays.fill(bytes, (byte) 0);
        gate.countDown();

        assertThat(call.result().get()).isEqualTo(randomBytes(40_960));
    }

    @Test
    void aWorkerReadsReferencedArgumentsWhenItChooses() throws Exception {
        var end = new CountDownLatch(1);
        RpcHandler handler =
                request -> {
                    passGate();
                    byte[] two = new byte[2];
                    request.read(request.length() - 1, MemorySegment.ofArray(two).asSlice(0, 1));
                    request.readAsync(7, MemorySegment.ofArray(two).asSlice(1)).get();
                    assertThatThrownBy(
                                    () ->
                                            request.read(
                                                    request.length() - 1,
                                                    MemorySegment.ofArray(two)))
                            .isInstanceOf(IndexOutOfBoundsException.class);
                    request.releaseArguments();
                    assertThatThrownBy(() -> request.read(0, MemorySegment.ofArray(two)))
                            .hasMessageContaining("released");
                    end.await();
                    return two;
                };
        serve(
                server(_ -> NONE)
                        .maxArgumentBytes(100)
                        .method("ends", ArgumentMode.BY_REFERENCE, handler));
        RpcClient client = connect(RpcClient.builder(contexts.near));
        MemorySegment memory = Arena.ofAuto().allocate(100_000);

        RpcCall call = client.start(client.lookUp("ends"), memory, PATIENCE);
        started.acquire();
        assertThat(call.argumentsFree()).isNotDone();
        memory.set(JAVA_BYTE, 99_999, (byte) 1);
        memory.set(JAVA_BYTE, 7, (byte) 2);
        gate.countDown();
        call.argumentsFree().get();
        end.countDown();

        assertThat(call.result().get()).containsExactly(1, 2);
    }

    @Test
    void listsMethodsAndTellsAHandlerOfItsCall() throws Exception {
        var open = new FunctionId(3, 4, false, 1);
        RpcHandler describe =
                request ->
                        "%s %x %b"
                                .formatted(
                                        request.function(),
                                        request.callerCna(),
                                        request.timeLeft().toSeconds() < 30
                                                && request.timeLeft().isPositive())
                                .getBytes(UTF_8);
        serve(server(_ -> NONE).method(open, "öffnen", ArgumentMode.BY_VALUE, describe));
        RpcClient client =
                connect(
                        RpcClient.builder(contexts.near)
                                .timeout(Duration.ofSeconds(29))
                                .maxInlineBytes(0));

        assertThat(client.publicMethods()).containsExactly(new RpcMethod(open, "öffnen"));
        assertThat(client.customMethods()).containsExactly(new RpcMethod(METHOD, "method"));
        assertThat(client.call(client.lookUp("öffnen"), NONE))
                .asString(UTF_8)
                .isEqualTo("public method 1 of class 3.4 %x true".formatted(NEAR));
        assertThatThrownBy(() -> client.lookUp("shut"))
                .hasMessage("UNKNOWN_FUNCTION: the server has no method named \"shut\"");
    }

    @Test
    void whatAHandlerThrowsReachesTheCaller() throws Exception {
        serve(
                server(
                                request -> {
                                    throw new IOException(
                                            "no file " + new String(request.arguments(), UTF_8));
                                })
                        .method("null", _ -> null)
                        .method(
                                "error",
                                _ -> {
                                    throw new StackOverflowError();
                                }));
        RpcClient client = connect(RpcClient.builder(contexts.near));

        RpcException thrown =
                catchThrowableOfType(
                        RpcException.class, () -> client.call(METHOD, "é%s".getBytes(UTF_8)));

        assertThat(thrown.status()).isEqualTo(RpcStatus.REFUSED);
        assertThat(thrown.reason()).isEqualTo("java.io.IOException: no file é%s");
        assertThat(thrown.mayHaveRun()).isTrue();
        assertThat(failureOf(client.callAsync(client.lookUp("null"), NONE)))
                .hasMessageContaining("returned null");
        assertThat(failureOf(client.callAsync(client.lookUp("error"), NONE)))
                .hasMessageContaining("StackOverflowError");
    }

    @Test
    void aCallWhoseDeadlinePassesInAQueueNeverRuns() throws Exception {
        ExecutorService one = Executors.newSingleThreadExecutor();
        serve(server(this::echoAfterGate).workers(one));
        RpcClient client = connect(RpcClient.builder(contexts.near).window(2));
        var slow = client.callAsync(METHOD, NONE);
        started.acquire();

        var atServer = client.callAsync(METHOD, MemorySegment.NULL, Duration.ofMillis(100));
        assertThat(failureOf(atServer).status()).isEqualTo(RpcStatus.TIMEOUT);
        client.lookUp("method"); // So the server has had the Request, and its time runs.
        var next = client.callAsync(METHOD, NONE);
        RpcException atClient =
                failureOf(client.callAsync(METHOD, MemorySegment.NULL, Duration.ofMillis(101)));
        gate.countDown();
        slow.get();
        next.get();

        assertThat(atClient.status()).isEqualTo(RpcStatus.TIMEOUT);
        assertThat(atClient.mayHaveRun()).isFalse();
        assertThat(started.availablePermits()).isEqualTo(1);
        one.close();
        assertThat(failureOf(client.callAsync(METHOD, NONE)))
                .hasMessageContaining("REFUSED: no worker");
    }

    @Test
    void cancellingOrInterruptingACallFreesItsPlace() throws Exception {
        serve(server(this::echoAfterGate));
        RpcClient client = connect(RpcClient.builder(contexts.near).window(1));

        var first = client.callAsync(METHOD, NONE);
        started.acquire();
        first.cancel(false);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> client.call(METHOD, NONE))
                .isInstanceOf(InterruptedException.class);

        assertThat(client.lookUp("method")).isEqualTo(METHOD);
    }

    @Test
    void manyClientsShareAServerWithLittleMemory() throws Exception {
        serve(server(request -> Arrays.copyOf(request.arguments(), 4)).maxMemoryBytes(120_000));
        Map<Integer, CompletableFuture<byte[]>> results = new HashMap<>();
        for (int i = 0; i < 10; i++) {
            RpcClient client = connect(RpcClient.builder(contexts.near).window(32));
            for (int j = 0; j < 100; j++) {
                int number = results.size();
                results.put(
                        number,
                        client.callAsync(
                                METHOD,
                                ByteBuffer.allocate(j % 10 == 0 ? 50_000 : 4)
                                        .putInt(number)
                                        .array()));
            }
        }

        results.forEach(
                (number, result) ->
                        assertThat(ByteBuffer.wrap(result.join()).getInt()).isEqualTo(number));
        await().atMost(PATIENCE).until(() -> server.callCount() == 0);
    }

    @Test
    void argumentsWaitForRoomAtTheServer() throws Exception {
        serve(server(this::echoAfterGate).maxMemoryBytes(60_000));
        RpcClient client = connect(RpcClient.builder(contexts.near));
        var first = client.callAsync(METHOD, new byte[50_000]);
        started.acquire();

        var second =
                client.callAsync(
                        METHOD, MemorySegment.ofArray(new byte[50_000]), Duration.ofMillis(100));

        assertThat(failureOf(second).status()).isEqualTo(RpcStatus.TIMEOUT);
        assertThat(started.availablePermits()).isZero();
        assertThat(failureOf(client.callAsync(METHOD, new byte[60_001])).status())
                .isEqualTo(RpcStatus.ARGUMENT_BUFFER_TOO_SMALL);
        gate.countDown();
        assertThat(first.get()).hasSize(50_000);
    }

    @Test
    void closingEitherSideEndsCalls() throws Exception {
        serve(server(this::echoAfterGate));
        RpcClient leaving = connect(RpcClient.builder(contexts.near));
        RpcClient staying = connect(RpcClient.builder(contexts.near));
        var left = leaving.callAsync(METHOD, NONE);
        var stayed = staying.callAsync(METHOD, NONE);
        started.acquire(2);

        leaving.close();
        server.close();

        assertThatThrownBy(left::get).hasCauseInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> leaving.call(METHOD, NONE)).hasMessageContaining("closed");
        // A stall can outlast the server's wait for its last Responses; then the probe tells.
        assertThatThrownBy(stayed::get).hasMessageFindingMatch("server is closing|lost the server");
        assertThatThrownBy(() -> staying.call(METHOD, NONE)).isInstanceOf(FabricException.class);
    }

    @Test
    void refusesMisuse() throws Exception {
        serve(server(_ -> NONE));
        try (RpcClient stranger =
                RpcClient.builder(contexts.near).connect(FAR, "test", TOKEN + 1)) {
            assertThatThrownBy(() -> stranger.call(METHOD, NONE))
                    .isInstanceOfSatisfying(
                            FabricException.class,
                            failure ->
                                    assertThat(failure.syndrome())
                                            .isEqualTo(Syndrome.REMOTE_ABORT));
            assertThatThrownBy(() -> stranger.call(METHOD, MemorySegment.NULL, Duration.ZERO))
                    .hasMessageContaining("positive");
        }
        RpcClient client = connect(RpcClient.builder(contexts.near));
        Arena arena = Arena.ofShared();
        MemorySegment gone = arena.allocate(50_000);
        arena.close();

        assertThatThrownBy(() -> client.call(METHOD, gone, PATIENCE))
                .hasMessageContaining("arena is closed");
        assertThatThrownBy(() -> server(_ -> NONE).start("test"))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> server(_ -> NONE).method("method", _ -> NONE).start("other"))
                .hasMessageContaining("two methods");
        assertThatThrownBy(
                        () ->
                                server(_ -> NONE)
                                        .method(
                                                FunctionId.custom(3),
                                                "x",
                                                ArgumentMode.BY_VALUE,
                                                _ -> NONE))
                .hasMessageContaining("reserved");
        assertThatThrownBy(() -> RpcClient.builder(contexts.near).maxInlineBytes(65_517))
                .hasMessageContaining("0 to 65516");
        assertThat(
                        connect(RpcClient.builder(contexts.near).maxInlineBytes(65_516))
                                .call(METHOD, new byte[65_516]))
                .isEmpty();
    }

    @Test
    void drivesContextsThatHaveNoAgentUntilTheyClose() throws Exception {
        try (var driven = new TwoContexts(true)) {
            RpcServer.builder(driven.far)
                    .method("echo", RpcRequest::arguments)
                    .method("wait", this::echoAfterGate)
                    .start("test");
            RpcClient client = RpcClient.builder(driven.near).connect(FAR, "test", 0);
            assertThat(client.call(client.lookUp("echo"), randomBytes(100_000)))
                    .isEqualTo(randomBytes(100_000));
            var waiting = client.callAsync(client.lookUp("wait"), hex("01"));
            started.acquire();

            driven.near.close();

            assertThatThrownBy(waiting::get).hasCauseInstanceOf(IllegalStateException.class);
        }
    }

    private byte[] echoAfterGate(RpcRequest request) throws Exception {
        passGate();
        return request.arguments();
    }

    private void passGate() throws InterruptedException {
        started.release();
        gate.await();
    }

    private static RpcServerBuilder server(RpcHandler handler) {
        return RpcServer.builder(contexts.far)
                .token(TOKEN)
                .method(METHOD, "method", ArgumentMode.BY_VALUE, handler);
    }

    private void serve(RpcServerBuilder builder) {
        server = builder.start("test");
        opened.add(server);
    }

    private RpcClient connect(RpcClientBuilder builder) throws Exception {
        RpcClient client = builder.connect(FAR, "test", TOKEN);
        opened.add(client);
        return client;
    }

    private static RpcException failureOf(CompletableFuture<byte[]> result) {
        return (RpcException)
                catchThrowableOfType(ExecutionException.class, result::get).getCause();
    }
}
