package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.B;
import static io.ubswitch.endpoint.Pair.PATIENCE;
import static io.ubswitch.endpoint.Pair.TOKEN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A timeout, an interrupt, a revocation or a closing meets work that is under way. */
class GivingUpTest extends TwoSides {
    private static final MemorySegment TEXT = MemorySegment.ofArray(new byte[] {1, 2, 3});

    @Test
    void theCallbackOfATimeoutHasTheMemoryBack() throws Exception {
        RemoteSegment data = a.dataOf(B);
        AsyncJetty jetty = a.context().createAsyncJetty();
        b.fill(2);
        b.segment().setResident(false);
        byte[] buffer = new byte[100];
        var read = jetty.readAsync(MemorySegment.ofArray(buffer), data, 0);
        CompletableFuture<Completion> later =
                read.exceptionally(
                        _ -> {
                            b.segment().setResident(true);
                            return jetty.readAsync(allocate(100), data, 0).join();
                        });
        read.completeExceptionally(new TimeoutException());
        later.get(1, TimeUnit.MINUTES);
        assertThat(buffer).containsOnly(0);
    }

    @Test
    void aReceiveThatHasItsMessageIsPastCancelling() throws Exception {
        AsyncJetty inbox = b.context().createAsyncJetty();
        RemoteJetty target = imported(inbox.descriptor(), 0);
        AsyncJetty sender = a.context().createAsyncJetty();
        for (int round = 0; round < 20; round++) {
            MemorySegment buffer = allocate(3);
            var received = inbox.receiveAsync(buffer);
            try (var _ = b.context().driver().hold()) {
                var _ = sender.sendAsync(TEXT, target);
                driveBUntil(() -> buffer.get(JAVA_BYTE, 0) != 0);
                assertThat(received.cancel(false)).isFalse();
            }
            assertThat(received.get().length()).isEqualTo(3);
        }
    }

    @Test
    void anInterruptLosesNoMessageThatItsSenderSawDelivered() throws Exception {
        AsyncJetty inbox = b.context().createAsyncJetty();
        RemoteJetty target = imported(inbox.descriptor(), 0);
        MemorySegment buffer = allocate(3);
        var receiver =
                new FutureTask<>(
                        () -> inbox.receive(buffer, PATIENCE).isPresent() && Thread.interrupted());
        Thread thread = Thread.ofPlatform().start(receiver);
        driveBUntil(() -> isIn(thread, "isDone"));
        try (var _ = b.context().driver().hold()) {
            thread.interrupt();
            driveBUntil(() -> isIn(thread, "hold"));
            var _ = a.context().createAsyncJetty().sendAsync(TEXT, target);
            driveBUntil(() -> buffer.get(JAVA_BYTE, 0) != 0);
        }
        assertThat(receiver.get()).as("the message, and the interrupt for later").isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRevocationStopsAMessageBetweenItsPackets(boolean isToGroup) throws Exception {
        int bytes = 16 << 20;
        Segment message = a.context().register(allocate(bytes).fill((byte) 1));
        MemorySegment buffer = allocate(bytes);
        JettyGroup group =
                b.context().createJettyGroup(GroupPolicy.HASH, TOKEN, List.of(b.jetty()));
        RemoteJetty target = isToGroup ? imported(group.descriptor(), TOKEN) : a.inboxOf(B);
        b.jetty().postReceive(1, b.context().register(buffer), 0, bytes);
        long stored;
        try (var _ = b.context().driver().hold()) {
            a.jetty().postSend(2, message, 0, bytes, target);
            driveBUntil(() -> buffer.get(JAVA_BYTE, 0) != 0);
            (isToGroup ? group.token() : b.jetty().token()).revoke();
            stored = buffer.mismatch(message.memory());
        }
        assertThat(verdict()).isEqualTo(Syndrome.TOKEN_REVOKED);
        assertThat(b.next().syndrome()).isEqualTo(Syndrome.TOKEN_REVOKED);
        assertThat(buffer.mismatch(message.memory())).isEqualTo(stored);
    }

    /** A context that is closing still serves its peers for a moment. */
    @Test
    void aSegmentCanBeClosedWhileItsContextIs() throws Exception {
        b.context().close();
        b = pair.open(pair.builderB().callerDriven(true), BYTES);
        var imported = new FutureTask<>(() -> a.dataOf(B));
        Thread.ofPlatform().start(imported);
        driveBUntil(imported::isDone);
        RemoteSegment data = imported.get();
        Driver driver = b.context().driver();
        Thread closer = Thread.ofPlatform().unstarted(b.context()::close);
        int[] looks = {0};
        BooleanSupplier closeInBetween =
                () -> {
                    // At the second look this thread drives, so the closer has to wait for it.
                    if (++looks[0] == 2) {
                        closer.start();
                    }
                    if (driver.isOpen()) {
                        return false;
                    }
                    b.segment().close();
                    a.jetty().postWrite(1, a.segment(), 0, data, 0, 64);
                    a.context().flush();
                    return true;
                };
        assertThat(driver.await(closeInBetween, driver.nowNs() + PATIENCE.toNanos())).isTrue();
        closer.join();
        assertThat(b.memory().asSlice(0, 64).toArray(JAVA_BYTE)).containsOnly(0);
    }

    private void driveBUntil(BooleanSupplier condition) {
        long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadlineNs - System.nanoTime()).isPositive();
            b.context().progress();
        }
    }

    private static boolean isIn(Thread thread, String method) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals(method));
    }
}
