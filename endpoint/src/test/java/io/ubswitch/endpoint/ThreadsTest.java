package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.A;
import static io.ubswitch.endpoint.Pair.B;
import static io.ubswitch.endpoint.Pair.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import io.ubswitch.endpoint.Pair.Side;
import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Contexts under several threads, with an agent and without. */
@ParameterizedClass(name = "caller-driven: {0}")
@ValueSource(booleans = {false, true})
class ThreadsTest {
    private final Pair pair;
    private final Side a;
    private final Side b;

    ThreadsTest(boolean isCallerDriven) throws IOException {
        pair = new Pair();
        a = pair.open(pair.builderA().callerDriven(isCallerDriven), 1 << 17);
        b = pair.open(pair.builderB(), 1 << 17);
    }

    @AfterEach
    void closingEndsTheAgents() {
        pair.close();
        await().atMost(PATIENCE).until(() -> agents().isEmpty());
    }

    @Test
    void threadsShareAContext() throws Exception {
        List<Callable<Long>> tasks = new ArrayList<>();
        for (long offset = 0; offset < 64; offset += 16) {
            long place = offset;
            tasks.add(() -> countRemotely(place, 300));
        }
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Long> count : threads.invokeAll(tasks)) {
                assertThat(count.get()).isEqualTo(300);
            }
        }
    }

    @Test
    void closingWakesEveryWaiterAndLeavesCompletionsToTake() throws Exception {
        Jfc empty = a.context().createJfc();
        List<FutureTask<Boolean>> waiters = new ArrayList<>();
        for (int count = 0; count < 3; count++) {
            waiters.add(
                    new FutureTask<>(
                            () -> empty.await(new Completion(), Duration.ofDays(999_999))));
            Thread.ofPlatform().start(waiters.getLast());
        }
        a.jetty().postSend(1, a.segment(), 0, 1, a.inboxOf(B));
        a.context().close();

        for (FutureTask<Boolean> waiter : waiters) {
            assertThatThrownBy(waiter::get).hasRootCauseMessage("the context is closed");
        }
        assertThat(a.next().syndrome()).isEqualTo(Syndrome.JETTY_CLOSED);
        assertThatIllegalStateException().isThrownBy(() -> a.completions().poll(new Completion()));
        assertThatIllegalStateException().isThrownBy(() -> a.context().register(a.memory()));
    }

    @Test
    void aWaitEndsAtItsTimeoutOrOnAnInterrupt() throws Exception {
        assertThat(a.completions().await(new Completion(), Duration.ofMillis(5))).isFalse();
        var waiter = new FutureTask<>(a::next);
        Thread.ofPlatform().start(waiter).interrupt();
        assertThatThrownBy(waiter::get).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void aReceiverThatClosesAtOnceHasStillAcknowledged() throws Exception {
        a.jetty().postReceive(1, a.segment(), 0, 8);
        var receiver =
                new FutureTask<>(
                        () -> {
                            try (Context _ = a.context()) {
                                return a.next();
                            }
                        });
        Thread.ofPlatform().start(receiver);
        b.jetty().postSend(2, b.segment(), 0, 8, b.inboxOf(A));
        assertThat(b.next().status()).isEqualTo(Status.SUCCESS);
        assertThat(receiver.get().length()).isEqualTo(8);
    }

    @Test
    void nothingIsAllocatedOnceWarm() throws Exception {
        RemoteSegment data = a.dataOf(B);
        RemoteJetty inbox = a.inboxOf(B);
        var bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] threads =
                LongStream.concat(
                                agents().stream().mapToLong(Thread::threadId),
                                LongStream.of(Thread.currentThread().threadId()))
                        .toArray();
        var completion = new Completion();
        int rounds = 1000;
        long bytes = Long.MAX_VALUE;
        // Less than a byte a round is the measuring itself: an object has at least sixteen.
        for (int attempt = 0; attempt < 100 && bytes >= rounds; attempt++) {
            long[] before = bean.getThreadAllocatedBytes(threads);
            for (int round = 0; round < rounds; round++) {
                b.jetty().postReceive(0, b.segment(), 0, 9000);
                a.jetty().postWrite(1, a.segment(), 0, data, 0, 70_000, Jetty.NO_COMPLETION);
                a.jetty().postRead(2, a.segment(), 0, data, 0, 100);
                a.jetty().postSend(3, a.segment(), 0, 9000, inbox);
                take(a, completion, 2);
                take(a, completion, 3);
                take(b, completion, 0);
            }
            long[] after = bean.getThreadAllocatedBytes(threads);
            bytes = LongStream.of(after).sum() - LongStream.of(before).sum();
        }
        assertThat(bytes).isLessThan(rounds);
    }

    private static void take(Side side, Completion into, long id) throws Exception {
        if (!side.completions().await(into, PATIENCE) || into.orThrow().id() != id) {
            throw new AssertionError("expected " + id + " but got " + into);
        }
    }

    /** Adds to a remote word by reading and writing it. */
    private long countRemotely(long place, int times) throws Exception {
        Jfc completions = a.context().createJfc();
        Segment word = a.context().register(Arena.ofAuto().allocate(ValueLayout.JAVA_LONG));
        var own = new Side(a.context(), word, a.context().jetty(completions).create(), completions);
        RemoteSegment data = own.dataOf(B);
        for (int count = 0; count < times; count++) {
            own.jetty().postRead(0, word, 0, data, place, 8);
            own.next().orThrow();
            own.memory()
                    .set(ValueLayout.JAVA_LONG, 0, own.memory().get(ValueLayout.JAVA_LONG, 0) + 1);
            own.jetty().postWrite(0, word, 0, data, place, 8);
            own.next().orThrow();
        }
        return b.memory().get(ValueLayout.JAVA_LONG, place);
    }

    private static List<Thread> agents() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("ubswitch-endpoint-"))
                .toList();
    }
}
