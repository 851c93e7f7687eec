package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.B;
import static io.ubswitch.endpoint.Pair.PATIENCE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.congestion.Feedback;
import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsyncJettyTest extends TwoSides {
    private static final MemorySegment TEXT = MemorySegment.ofArray(new byte[] {1, 2, 3});

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void blockingCallsTakeAnyMemory(boolean isCallerDriven) throws Exception {
        reopenA(pair.builderA().callerDriven(isCallerDriven));
        RemoteSegment data = a.dataOf(B);
        try (var confined = Arena.ofConfined();
                var jetty = a.context().createAsyncJetty(settings -> settings.token(5))) {
            MemorySegment buffer = confined.allocate(3);
            jetty.write(TEXT, data, 1);
            jetty.read(buffer, data, 0);
            assertThat(buffer.toArray(JAVA_BYTE)).containsExactly(0, 1, 2);
            assertThat(jetty.fetchAdd(data, 8, 40)).isZero();
            assertThat(jetty.compareSwap(data, 8, 40, -1)).isEqualTo(40);
            assertThat(b.memory().get(JAVA_LONG, 8)).isEqualTo(-1);

            assertThat(jetty.receive(buffer, Duration.ofMillis(1))).isEmpty();
            b.jetty().postReceive(0, b.segment(), 100, 3);
            jetty.send(buffer, a.inboxOf(B));
            b.jetty().postSend(0, b.segment(), 101, 2, b.next().sender(5));
            assertThat(jetty.receive(buffer, PATIENCE).orElseThrow().length()).isEqualTo(2);
            assertThat(buffer.toArray(JAVA_BYTE)).containsExactly(1, 2, 2);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> jetty.readAsync(buffer, data, 0).join());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void manyVirtualThreadsShareOne(boolean isCallerDriven) throws Exception {
        reopenA(pair.builderA().callerDriven(isCallerDriven));
        RemoteSegment data = a.dataOf(B);
        AsyncJetty jetty = a.context().createAsyncJetty();
        int threads = 2000;
        List<Future<Long>> results;
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<Long> add = () -> jetty.fetchAdd(data, 0, 1);
            results = executor.invokeAll(Collections.nCopies(threads, add));
        }
        assertThat(results.stream().mapToLong(Future::resultNow).sorted().toArray())
                .isEqualTo(LongStream.range(0, threads).toArray());
    }

    @Test
    void aCallbackMayBlockOnTheSameJetty() throws Exception {
        RemoteSegment data = a.dataOf(B);
        AsyncJetty jetty = a.context().createAsyncJetty();
        byte[] read = new byte[3];
        long before =
                jetty.writeAsync(TEXT, data, 0)
                        .thenApply(
                                _ -> jetty.readAsync(MemorySegment.ofArray(read), data, 0).join())
                        .thenCompose(
                                _ ->
                                        jetty.submit(
                                                new WorkRequest()
                                                        .write(0, data, 0)
                                                        .inline(TEXT, 2, 1)
                                                        .flags(Jetty.NO_COMPLETION)))
                        .thenCompose(_ -> jetty.compareSwapAsync(data, 0, 0x030203, 7))
                        .thenCompose(_ -> jetty.fetchAddAsync(data, 0, 1))
                        .get();
        assertThat(read).containsExactly(1, 2, 3);
        assertThat(before).isEqualTo(7);
    }

    @Test
    void failuresNameTheirCause() throws Exception {
        RemoteSegment forbidden = a.dataOf(B).withToken(0);
        AsyncJetty jetty = a.context().createAsyncJetty();
        assertThatThrownBy(() -> jetty.write(TEXT, forbidden, 0))
                .isInstanceOf(FabricException.class)
                .hasMessageContaining("0x000202");
        assertThat(causeOf(jetty.writeAsync(TEXT, forbidden, 0))).isEqualTo(Syndrome.REMOTE_ABORT);

        List<CompletableFuture<Completion>> open =
                List.of(jetty.sendAsync(TEXT, a.inboxOf(B)), jetty.receiveAsync(allocate(8)));
        a.context().close();
        assertThat(open).map(AsyncJettyTest::causeOf).containsOnly(Syndrome.JETTY_CLOSED);
        assertThatIllegalStateException().isThrownBy(() -> jetty.write(TEXT, forbidden, 0));
    }

    @Test
    void aReceiveThatIsCancelledOrInterruptedLeavesItsMessageToTheNext() throws Exception {
        AsyncJetty inbox = b.context().createAsyncJetty();
        byte[] abandoned = new byte[3];
        inbox.receiveAsync(MemorySegment.ofArray(abandoned)).cancel(false);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> inbox.receive(MemorySegment.ofArray(abandoned), PATIENCE))
                .isInstanceOf(InterruptedException.class);

        byte[] taken = new byte[3];
        var received = inbox.receiveAsync(MemorySegment.ofArray(taken));
        a.context().createAsyncJetty().send(TEXT, imported(inbox.descriptor(), 0));
        received.get();
        assertThat(taken).containsExactly(1, 2, 3);
        assertThat(abandoned).containsOnly(0);
    }

    @Test
    void aCancelledReadTouchesItsMemoryNoMore() throws Exception {
        RemoteSegment data = a.dataOf(B);
        AsyncJetty jetty = a.context().createAsyncJetty();
        b.fill(2);
        b.segment().setResident(false);
        byte[] abandoned = new byte[100];
        jetty.readAsync(MemorySegment.ofArray(abandoned), data, 0).cancel(false);
        b.segment().setResident(true);
        jetty.read(allocate(100), data, 0);
        assertThat(abandoned).containsOnly(0);
    }

    @Test
    void aContextThatStopsOnAFaultEndsItsCalls() throws Exception {
        record Faulty(Signal signal) implements CongestionControl {
            @Override
            public void onFeedback(Feedback feedback) {
                throw new ArithmeticException("planned");
            }
        }
        reopenA(pair.builderA().congestionControl(_ -> new Faulty(Signal.LDCP)));
        AsyncJetty jetty = a.context().createAsyncJetty();
        var waiting = jetty.receiveAsync(allocate(8));
        RemoteJetty inbox = a.inboxOf(B);
        assertThatIllegalStateException()
                .isThrownBy(() -> jetty.send(TEXT, inbox))
                .havingRootCause()
                .withMessage("planned");
        assertThatThrownBy(waiting::join).hasRootCauseMessage("planned");
    }

    private void reopenA(ContextBuilder builder) throws Exception {
        a.context().close();
        a = pair.open(builder, 64);
    }

    private static Syndrome causeOf(CompletableFuture<Completion> future) {
        try {
            return future.join().syndrome();
        } catch (CompletionException failure) {
            return ((FabricException) failure.getCause()).syndrome();
        }
    }
}
