package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.A;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Pair.Side;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the answers of a caller-driven context leave. */
class GatheringTest {
    private final Pair pair = new Pair();
    private final Side b = pair.open(pair.builderB(), 64);
    private final Completion completion = new Completion();

    GatheringTest() throws IOException {}

    @AfterEach
    void close() {
        pair.close();
    }

    @Test
    void aMessageIsAnsweredBeforeItsCompletionIsHandedOut() throws Exception {
        receiveOne(pair.builderA());

        assertThat(b.next().isSuccess()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"flush", "poll", "close"})
    void gatheredAnswersWaitForTheNextCall(String call) throws Exception {
        Side a = receiveOne(pair.builderA().gathersAnswers(true));
        assertThat(b.completions().await(completion, Duration.ofMillis(30))).isFalse();

        switch (call) {
            case "flush" -> a.context().flush();
            case "poll" -> assertThat(a.completions().poll(completion)).isFalse();
            default -> a.context().close();
        }

        assertThat(b.next().isSuccess()).isTrue();
    }

    /** Returns as soon as a poll has handed out the message's completion. */
    private Side receiveOne(ContextBuilder builder) throws Exception {
        Side a = pair.open(builder.callerDriven(true), 64);
        a.jetty().postReceive(1, a.segment(), 0, 8);
        Thread sender =
                Thread.ofPlatform()
                        .start(
                                () -> {
                                    try {
                                        b.jetty().postSend(2, b.segment(), 0, 8, b.inboxOf(A));
                                    } catch (FabricException | InterruptedException failure) {
                                        a.context().close();
                                    }
                                });
        while (!a.completions().poll(completion)) {
            Thread.yield();
        }
        sender.join();
        return a;
    }
}
