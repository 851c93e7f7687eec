package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.B;
import static io.ubswitch.endpoint.Pair.PATIENCE;
import static io.ubswitch.endpoint.Pair.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.ubswitch.endpoint.Pair.Side;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mistake gives a precise exception or completion, and the context goes on working. */
class MisuseTest {
    private static final int BYTES = 1 << 20;

    private Pair pair;
    private Side a;
    private Side b;
    private RemoteSegment data;

    @BeforeEach
    void connect() throws Exception {
        pair = new Pair();
        a = pair.open(pair.builderA(), BYTES);
        b = pair.open(pair.builderB(), BYTES);
        data = a.dataOf(B);
    }

    @AfterEach
    void theContextsStillWork() throws Exception {
        try (Pair _ = pair) {
            a.jetty().postWrite(99, a.segment(), 0, data, 0, BYTES);
            assertThat(a.next().orThrow().id()).isEqualTo(99);
        }
    }

    @Test
    void settingsAreChecked() {
        assertRefused(() -> Context.builder().cna(0x1000000), "not 0x1000000");
        assertRefused(() -> Context.builder().listen(new InetSocketAddress(0)), "needs a port");
        assertRefused(() -> Context.builder().peerTimeout(Duration.ZERO), "above zero");
        assertRefused(() -> a.context().awaitPeer(Pair.A, PATIENCE), "own CNA");
        assertRefused(() -> a.context().awaitPeer(B, Duration.ofSeconds(-1)), "negative");
        assertRefused(() -> a.context().jetty(a.completions()).sendDepth(0), "1 to 65536, not 0");
        assertThatIllegalStateException()
                .isThrownBy(() -> Context.builder().cna(1).open())
                .withMessage("call listen(...) before open()");
        assertThatThrownBy(() -> pair.builderA().open())
                .isInstanceOf(IOException.class)
                .hasMessageContaining("cannot listen on")
                .hasMessageContaining(":" + pair.addressA.getPort());
    }

    @Test
    void unsuitableMemoryIsRefused() {
        Context context = a.context();
        assertRefused(() -> context.register(MemorySegment.ofArray(new byte[8])), "heap memory");
        MemorySegment freed;
        try (Arena confined = Arena.ofConfined()) {
            freed = confined.allocate(8);
            assertRefused(() -> context.register(freed), "Arena.ofShared()");
        }
        assertRefused(() -> context.register(freed), "arena is closed");
        MemorySegment readOnly = a.memory().asReadOnly();
        assertRefused(() -> context.register(readOnly, TOKEN, Access.WRITE), "read-only");
        assertRefused(
                () -> a.jetty().postRead(1, context.register(readOnly), 0, data, 0, 1),
                "read-only");
        assertRefused(
                () -> a.jetty().postReceive(1, context.register(readOnly), 0, 1), "read-only");
    }

    @Test
    void aNullChangesNothing() throws Exception {
        Jetty jetty = a.jetty();
        Segment local = a.segment();
        RemoteJetty inbox = a.inboxOf(B);
        List<ThrowingCallable> calls =
                List.of(
                        () -> jetty.postSend(1, local, 0, 8, null),
                        () -> jetty.postSendWithImmediate(1, local, 0, 8, null, 0, 0),
                        () -> jetty.postSend(1, null, 0, 8, inbox),
                        () -> jetty.postSendWithImmediate(1, null, 0, 8, inbox, 0, 0),
                        () -> jetty.postWrite(1, null, 0, data, 0, 8),
                        () -> jetty.postRead(1, null, 0, data, 0, 8),
                        () -> jetty.postFetchAdd(1, null, 0, data, 0, 1, 0),
                        () -> jetty.postCompareSwap(1, null, 0, data, 0, 1, 2, 0),
                        () -> jetty.postManagement(1, null, 0, 8, B, 0),
                        () -> jetty.setState(null));
        assertSoftly(
                softly ->
                        calls.forEach(
                                call ->
                                        softly.assertThatThrownBy(call)
                                                .isInstanceOf(NullPointerException.class)));
        assertThat(jetty.freeSendSlots()).isEqualTo(256);
        assertThat(jetty.state()).isEqualTo(JettyState.READY);
    }

    @Test
    void aBuilderMakesNothingThatCouldNotWork() {
        Context context = a.context();
        assertState(() -> context.createAsyncJetty(JettyBuilder::create), "only settings");
        assertState(() -> context.createAsyncJetty(JettyBuilder::createJfr), "only settings");
        assertRefused(
                () -> context.jetty(a.completions()).takesManagement(true).createJfs(),
                "no receives");
    }

    @Test
    void objectsStayWithTheirContext() {
        assertRefused(() -> a.jetty().postWrite(1, b.segment(), 0, data, 0, 1), "another context");
        assertRefused(() -> a.context().jetty(b.completions()), "another context");
    }

    @ParameterizedTest(name = "{2} bytes from {0} to {1}")
    @CsvSource({
        "-1, 0, 1, local",
        "1, 0, 1048576, local",
        "0, 1048577, 0, remote",
        "0, 0, -1, remote",
        "0, 9223372036854775807, 2, remote"
    })
    void rangesAreChecked(long offset, long remoteOffset, long length, String side) {
        assertThatThrownBy(
                        () ->
                                a.jetty()
                                        .postWrite(
                                                1, a.segment(), offset, data, remoteOffset, length))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining(side + " segment of 1048576 bytes");
    }

    @Test
    void namesAreChecked() throws Exception {
        Segment other = b.context().register(Arena.ofAuto().allocate(5));
        assertRefused(() -> other.publish("data"), "\"data\" is taken");
        assertRefused(() -> other.publish(""), "1 to 255 bytes");
        assertRefused(() -> other.publish("é".repeat(128)), "not 256");
        String odd = "%s \"\n" + "é".repeat(125);
        other.publish(odd);
        assertThat(a.context().importSegment(B, odd, 0, PATIENCE).length()).isEqualTo(5);
        other.close();
        b.segment().publish(odd);
        assertThat(a.context().importSegment(B, odd, 0, PATIENCE).length()).isEqualTo(BYTES);
    }

    @Test
    void aFullQueueRefusesUntilACompletionIsTaken() throws Exception {
        Jetty small = a.context().jetty(a.completions()).sendDepth(1).receiveDepth(1).create();
        small.postReceive(1, a.segment(), 0, 1);
        small.postWrite(2, a.segment(), 0, data, 0, 1);
        assertThat(small.freeSendSlots() + small.freeReceiveSlots()).isZero();
        assertState(
                () -> small.postReceive(3, a.segment(), 0, 1),
                "receive queue of Jetty " + small.id() + " is full");
        assertState(
                () -> small.postRead(3, a.segment(), 0, data, 0, 1),
                "send queue of Jetty " + small.id() + " is full");
        a.next().orThrow();
        assertThat(small.freeSendSlots()).isEqualTo(1);
    }

    @Test
    void closedObjectsRefuseWorkAndFlushWhatTheyHad() throws Exception {
        Segment segment = a.context().register(a.memory());
        segment.close();
        segment.close();
        assertState(() -> a.jetty().postWrite(1, segment, 0, data, 0, 1), "the segment is closed");

        Jetty jetty = a.context().jetty(a.completions()).create();
        jetty.postReceive(5, a.segment(), 0, 1);
        jetty.close();
        assertThat(a.next().status()).isEqualTo(Status.FLUSHED);
        assertState(() -> jetty.postReceive(1, a.segment(), 0, 1), "the Jetty is closed");
        assertState(() -> jetty.publish("late"), "the Jetty is closed");
    }

    @Test
    void aWrongTokenFailsHereAndIsExplainedThere() throws Exception {
        RemoteSegment guessed = a.context().importSegment(B, "data", TOKEN + 1, PATIENCE);
        a.jetty().postWrite(7, a.segment(), 0, guessed, 0, 8, Jetty.NO_COMPLETION);
        Completion completion = a.next();
        assertThat(completion.status()).isEqualTo(Status.REMOTE_ACCESS_ABORT);
        assertThatThrownBy(completion::orThrow)
                .hasMessageStartingWith(
                        "WRITE 7 on Jetty "
                                + a.jetty().id()
                                + " with peer 0x000202: REMOTE_ACCESS_ABORT");
        assertThat(b.context().pollEvent().orElseThrow().toString())
                .matches(
                        "refused TASSN [0-9]+ of Jetty "
                                + a.jetty().id()
                                + " at 0x000101 for 8 bytes .*")
                .contains("TOKEN_VALUE_MISMATCH");
        assertThat(b.context().count(Counter.REFUSED_REQUESTS)).isEqualTo(1);
    }

    @Test
    void anAbsentPeerIsNamed() {
        assertThatThrownBy(() -> a.context().importJetty(0x303, "inbox", 0, Duration.ofMillis(50)))
                .isInstanceOf(FabricException.class)
                .hasMessageStartingWith(
                        "cannot import the Jetty \"inbox\" from peer 0x000303 within 50 ms:"
                                + " PEER_UNREACHABLE");
    }

    /** Repeated, because compiled code learns of such a fault later than interpreted code. */
    @Test
    void aMappedFileThatIsCutShortFailsOnlyTheRequest(@TempDir Path directory) throws Exception {
        Path path = Files.createFile(directory.resolve("mapped"));
        for (int round = 0; round < 20; round++) {
            try (var file =
                            FileChannel.open(
                                    path, StandardOpenOption.READ, StandardOpenOption.WRITE);
                    Arena arena = Arena.ofShared();
                    Segment mapped =
                            a.context()
                                    .register(
                                            file.map(
                                                    FileChannel.MapMode.READ_WRITE,
                                                    0,
                                                    BYTES,
                                                    arena))) {
                for (int warmUp = 0; warmUp < 20; warmUp++) {
                    a.jetty().postRead(1, mapped, 0, data, 0, BYTES);
                    a.next().orThrow();
                }
                file.truncate(0);
                if (round % 2 == 0) {
                    a.jetty().postRead(2, mapped, 0, data, 0, BYTES);
                } else {
                    a.jetty().postWrite(2, mapped, 0, data, 0, 8);
                }
                assertThat(a.next().syndrome()).isEqualTo(Syndrome.SEGMENT_CLOSED);
            }
        }
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }

    private static void assertState(ThrowingCallable call, String message) {
        assertThatIllegalStateException().isThrownBy(call).withMessageContaining(message);
    }
}
