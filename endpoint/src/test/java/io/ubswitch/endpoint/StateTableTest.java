package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.A;
import static io.ubswitch.endpoint.Pair.B;
import static io.ubswitch.endpoint.Pair.PATIENCE;
import static io.ubswitch.endpoint.Pair.TOKEN;
import static io.ubswitch.endpoint.service.JettyState.ERROR;
import static io.ubswitch.endpoint.service.JettyState.READY;
import static io.ubswitch.endpoint.service.JettyState.RESET;
import static io.ubswitch.endpoint.service.JettyState.SUSPEND;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.Pair.Side;
import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.ExceptionMode;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.status.Syndrome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each cell of the state table of section 8.2.2.3: a test for each row, over its columns. */
class StateTableTest {
    private Pair pair;
    private Side a;
    private Side b;
    private RemoteSegment data;
    private RemoteSegment forbidden;
    private RemoteJetty inbox;
    private Jfc completions;
    private Jetty jetty;

    @BeforeEach
    void open() throws Exception {
        pair = new Pair();
        a = pair.open(pair.builderA(), 64);
        b = pair.open(pair.builderB(), 64);
        a.memory().fill((byte) 7);
        data = a.dataOf(B);
        forbidden = data.withToken(TOKEN + 1);
        inbox = a.inboxOf(B);
        completions = a.context().createJfc(4);
    }

    @AfterEach
    void close() {
        pair.close();
    }

    @ParameterizedTest
    @CsvSource({
        "RESET, JETTY_IN_RESET",
        "READY, NONE",
        "SUSPEND, JETTY_SUSPENDED",
        "ERROR, JETTY_IN_ERROR"
    })
    void workIsPosted(JettyState state, Syndrome result) throws Exception {
        enter(state, ExceptionMode.SUSPEND);
        write(1, data, 0);
        assertThat(results(1)).containsExactly("1 " + result);
        assertThat(jetty.state()).isEqualTo(state);
        assertThat(peersByte()).isEqualTo(state == READY ? 7 : 0);
    }

    @ParameterizedTest
    @CsvSource({"RESET, false", "READY, true", "SUSPEND, true", "ERROR, false"})
    void aPacketArrives(JettyState state, boolean isReceived) throws Exception {
        enter(state, ExceptionMode.SUSPEND);
        jetty.postReceive(1, a.segment(), 0, 8);
        RemoteJetty target = b.context().importJetty(jetty.descriptor(), 0, PATIENCE);
        b.jetty().postSend(2, b.segment(), 0, 8, target);
        if (isReceived) {
            assertThat(results(1)).containsExactly("1 NONE");
            b.next().orThrow();
        } else {
            await().pollInterval(Duration.ofMillis(1))
                    .until(() -> a.context().count(Syndrome.JETTY_NOT_READY) == 1);
            // A later request's answer would have come behind this one's.
            b.jetty().postRead(3, b.segment(), 8, b.dataOf(A), 0, 8, Jetty.ANY_COMPLETION_ORDER);
            assertThat(b.next().id()).isEqualTo(3);
            assertThat(events()).isEmpty();
        }
        assertThat(a.memory().get(JAVA_BYTE, 0)).isEqualTo((byte) (isReceived ? 0 : 7));
    }

    @Test
    void aFaultInContinueModeFailsOneRequestAndNeverSuspends() throws Exception {
        enter(READY, ExceptionMode.CONTINUE);
        write(1, forbidden, 0);
        write(2, data, Jetty.STRONG_ORDER);
        assertThat(results(2)).containsExactly("1 REMOTE_ABORT", "2 NONE");
        assertThat(jetty.state()).isEqualTo(READY);
        assertThat(events()).isEmpty();
    }

    @Test
    void aFaultInSuspendModeLetsWhatHasStartedFinishAndThenFlushesTheRest() throws Exception {
        beginDraining();
        write(4, data, 0);
        assertThat(completions.poll(new Completion())).isFalse();
        assertThat(events()).containsExactly("JETTY_SUSPENDED REMOTE_ABORT");

        b.jetty().postReceive(0, b.segment(), 8, 8);
        assertThat(results(3)).containsExactly("1 NONE", "3 JETTY_SUSPENDED", "4 JETTY_SUSPENDED");
        assertThat(events()).containsExactly("FLUSH_DONE NONE");
        assertThat(peersByte()).isZero();

        jetty.setState(READY);
        write(5, data, 0);
        assertThat(results(1)).containsExactly("5 NONE");
    }

    @Test
    void aSecondFaultInSuspendHasItsOwnCompletion() throws Exception {
        beginDraining();
        b.jetty().postReceive(0, b.segment(), 8, 1);
        assertThat(results(2)).containsExactly("1 REMOTE_ABORT", "3 JETTY_SUSPENDED");
        assertThat(jetty.state()).isEqualTo(SUSPEND);
    }

    @ParameterizedTest
    @CsvSource({"CONTINUE, READY", "SUSPEND, SUSPEND"})
    void aChannelFails(ExceptionMode mode, JettyState after) throws Exception {
        enter(READY, mode);
        startUnanswerableSend();
        b.context().close();
        assertThat(next().isSuccess()).isFalse();
        assertThat(jetty.state()).isEqualTo(after);
    }

    @ParameterizedTest
    @CsvSource({"RESET, RESET", "READY, ERROR", "SUSPEND, ERROR", "ERROR, ERROR"})
    void aFatalFaultWhichIsAnOverflowOfItsJfc(JettyState state, JettyState after) throws Exception {
        enter(state, ExceptionMode.SUSPEND);
        for (int id = 0; id < 5; id++) {
            write(id, data, 0);
        }
        if (state != after) {
            Event event = a.context().awaitEvent(PATIENCE).orElseThrow();
            assertThat(event.kind()).isEqualTo(EventKind.JETTY_ERROR);
            assertThat(event.syndrome().ubClass()).contains("B.1.3");
            assertThat(event.jettyId()).isEqualTo(jetty.id());
        }
        assertThat(jetty.state()).isEqualTo(after);
        assertThat(results(5)).as("no completion is lost").hasSize(5);
        assertThat(events()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "RESET, READY, true", "READY, READY, true", "SUSPEND, READY, true", "ERROR, READY, false",
        "RESET, ERROR, false", "READY, ERROR, true", "SUSPEND, ERROR, true", "ERROR, ERROR, true",
        "RESET, RESET, true", "READY, RESET, true", "SUSPEND, RESET, true", "ERROR, RESET, true",
        "RESET, SUSPEND, false", "READY, SUSPEND, false", "SUSPEND, SUSPEND, false",
                "ERROR, SUSPEND, false"
    })
    void theUserAsksForAState(JettyState from, JettyState to, boolean isAllowed) throws Exception {
        enter(from, ExceptionMode.SUSPEND);
        if (isAllowed) {
            jetty.setState(to);
        } else {
            assertThatIllegalStateException()
                    .isThrownBy(() -> jetty.setState(to))
                    .withMessageContaining("from " + from + " to " + to);
        }
        assertThat(jetty.state()).isEqualTo(isAllowed ? to : from);
    }

    @Test
    void suspendCannotBeLeftBeforeItsFlushEndsExceptForError() throws Exception {
        beginDraining();
        for (JettyState state : List.of(READY, RESET)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> jetty.setState(state))
                    .withMessageContaining("FLUSH_DONE");
        }
        jetty.setState(ERROR);
        assertThat(results(2)).containsExactly("1 JETTY_IN_ERROR", "3 JETTY_IN_ERROR");
    }

    @ParameterizedTest
    @CsvSource({"RESET, JETTY_IN_RESET", "ERROR, JETTY_IN_ERROR"})
    void leavingReadyFlushesEverythingAndTheJettyCanWorkAgain(JettyState state, Syndrome cause)
            throws Exception {
        enter(READY, ExceptionMode.SUSPEND);
        startUnanswerableSend();
        jetty.postReceive(2, a.segment(), 0, 8);
        jetty.setState(state);
        assertThat(results(2)).containsExactly("1 " + cause, "2 " + cause);
        jetty.setState(RESET);
        jetty.setState(READY);
        write(3, data, Jetty.STRONG_ORDER);
        assertThat(results(1)).containsExactly("3 NONE");
    }

    @ParameterizedTest
    @EnumSource
    void itCanBeClosedInAnyState(JettyState state) throws Exception {
        enter(state, ExceptionMode.SUSPEND);
        jetty.postReceive(1, a.segment(), 0, 8);
        jetty.close();
        assertThat(results(1))
                .containsExactly(state == ERROR ? "1 JETTY_IN_ERROR" : "1 JETTY_CLOSED");
        assertThatIllegalStateException()
                .isThrownBy(() -> jetty.setState(RESET))
                .withMessageContaining("closed");
    }

    @Test
    void aJfrHasResetReadyAndError() throws Exception {
        Jfr jfr = a.context().jetty(completions).startsInReset(true).createJfr();
        jfr.postReceive(1, a.segment(), 0, 8);
        jfr.postReceive(2, a.segment(), 0, 8);
        jfr.setState(READY);
        b.jetty()
                .postSend(
                        0,
                        b.segment(),
                        0,
                        8,
                        b.context().importJetty(jfr.descriptor(), 0, PATIENCE));
        assertThat(results(1)).containsExactly("1 NONE");
        assertThatIllegalStateException().isThrownBy(() -> jfr.setState(SUSPEND));
        jfr.setState(ERROR);
        assertThat(results(1)).containsExactly("2 JETTY_IN_ERROR");
    }

    private void enter(JettyState state, ExceptionMode mode) throws Exception {
        jetty =
                a.context()
                        .jetty(completions)
                        .exceptionMode(mode)
                        .startsInReset(state == RESET)
                        .create();
        if (state == ERROR) {
            jetty.setState(ERROR);
        } else if (state == SUSPEND) {
            write(0, forbidden, 0);
            assertThat(results(1)).containsExactly("0 REMOTE_ABORT");
            assertThat(events()).containsExactly("JETTY_SUSPENDED REMOTE_ABORT", "FLUSH_DONE NONE");
        }
        assertThat(jetty.state()).isEqualTo(state);
    }

    /** Request 1 has started and waits for the peer, 2 has failed, and 3 has not started. */
    private void beginDraining() throws Exception {
        enter(READY, ExceptionMode.SUSPEND);
        jetty.post(
                List.of(
                        new WorkRequest().send(1, inbox).add(a.segment(), 0, 8),
                        new WorkRequest()
                                .write(2, forbidden, 0)
                                .add(a.segment(), 0, 1)
                                .flags(Jetty.ANY_COMPLETION_ORDER),
                        new WorkRequest()
                                .write(3, data, 0)
                                .add(a.segment(), 0, 1)
                                .flags(Jetty.STRONG_ORDER)));
        assertThat(results(1)).containsExactly("2 REMOTE_ABORT");
        assertThat(jetty.state()).isEqualTo(SUSPEND);
    }

    private void startUnanswerableSend() {
        jetty.postSend(1, a.segment(), 0, 8, inbox);
        await().pollInterval(Duration.ofMillis(1))
                .until(() -> a.context().count(Counter.RNR_RETRIES) > 0);
    }

    private void write(long id, RemoteSegment to, int flags) {
        jetty.postWrite(id, a.segment(), 0, to, 0, 1, flags);
    }

    /** Another Jetty reads it, behind whatever this one has sent. */
    private int peersByte() throws Exception {
        a.jetty().postRead(0, a.segment(), 63, data, 0, 1);
        a.next().orThrow();
        return a.memory().get(JAVA_BYTE, 63);
    }

    private Completion next() throws InterruptedException {
        var completion = new Completion();
        assertThat(completions.await(completion, PATIENCE)).isTrue();
        return completion;
    }

    private List<String> results(int count) throws InterruptedException {
        List<String> results = new ArrayList<>();
        while (results.size() < count) {
            Completion completion = next();
            results.add(completion.id() + " " + completion.syndrome());
        }
        return results;
    }

    private List<String> events() {
        return Stream.generate(a.context()::pollEvent)
                .takeWhile(Optional::isPresent)
                .map(event -> event.get().kind() + " " + event.get().syndrome())
                .toList();
    }
}
